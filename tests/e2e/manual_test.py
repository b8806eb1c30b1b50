"""The examples of the manual and of the README do what they show.

An example is a shell session: "$ " starts a command, "> " continues it, and the rest is its
output, in which "..." stands for any text. A page's sessions run in order, in one folder.
"""

import re
import shutil

from harness import SOURCE, ProgramTest

MARK = "--- next command ---"
ESCAPES = {"(->": "→", "(mu": "×",
           "e": "\\", "\\": "\\", "-": "-", "&": "", "(aq": "'", "(dq": '"', "(ha": "^",
           "(ti": "~", "(ga": "`", "(rs": "\\", "(mi": "-", " ": " "}


def unescape(text):
    text = re.sub(r"\\\[(\w\w)\]", lambda match: f"\\({match[1]}", text)
    return re.sub(r"\\(\(..|f.|.)", lambda match: ESCAPES.get(match[1], ""), text)


def man_blocks(page):
    return map(unescape, re.findall(r"^\.EX\n(.*?)^\.EE", page.read_text(), re.M | re.S))


def steps_of(blocks):
    """Return a [command, expected output] for each command of the sessions among BLOCKS."""
    steps = []
    for block in (block for block in blocks if block.startswith("$ ")):
        for line in block.splitlines(keepends=True):
            if line.startswith("$ "):
                steps.append([line[2:], ""])
            elif line.startswith(("> ", ">\n")) and not steps[-1][1]:
                steps[-1][0] += line[2:] or "\n"
            else:
                steps[-1][1] += line
    return steps


def pattern_of(expected):
    lines = [r"(?:.*\n)?" if line.strip() == "..." else ".*".join(map(re.escape, line.split("...")))
             for line in expected.splitlines(keepends=True)]
    return re.compile("".join(lines), re.S)


class ManualTest(ProgramTest):
    def follow(self, steps):
        shutil.rmtree(self.home)
        self.folder.mkdir(parents=True)
        script = "exec 2>&1\n" + "".join(
            f'{command}status=$?; echo "{MARK}"; (exit $status)\n' for command, _ in steps)
        outputs = self.call("bash", "-c", script, status=None).stdout.split(f"{MARK}\n")
        self.assertEqual(len(outputs), len(steps) + 1, outputs)
        for (command, expected), output in zip(steps, outputs):
            if not pattern_of(expected).fullmatch(output):
                self.assertEqual(output, expected, command)

    def test_man_pages(self):
        for page in sorted((SOURCE / "man").glob("*.[157]")):
            with self.subTest(page.name):
                steps = steps_of(man_blocks(page))
                self.assertTrue(steps or page.suffix != ".1", "a program's page has examples")
                self.follow(steps)

    def test_readme(self):
        text = (SOURCE / "README").read_text()
        steps = steps_of(re.findall(r"^```console\n(.*?)^```", text, re.M | re.S))
        self.assertTrue(steps)
        self.follow(steps)

    def test_each_option_is_in_its_page(self):
        for program in ("ttfilter", "ttdiff", "ttrun", "ttapprove", "ttcheck"):
            page = unescape((SOURCE / "man" / f"{program}.1").read_text())
            options = re.findall(r"^  (?:-., |    )(--[\w-]+)",
                                 self.call(program, "--help-all").stdout, re.M)
            self.assertIn("--color", options)
            self.assertEqual([option for option in options if option not in page], [], program)
