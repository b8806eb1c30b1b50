"""--through and [compare_through] compare what a command prints for each side."""

import gzip
import json

from harness import ProgramTest
from three_formats import CheckPair, PairTest, PlainPair, TextTestPair, WorkflowPair


class Command(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write({"a": "2 x\n1.00 y\n", "b": "1.01 y\n2 x\n"})

    def through(self, command, *arguments, **options):
        return self.call("ttdiff", "--through", command, *arguments, **options)

    def test_rules_and_tolerances_apply_to_what_it_prints(self):
        self.through("sort {}", "-a", "0.1", "a", "b")
        self.through("sort {}", "-e", "y", "a", "b")
        self.assertIn("-1.00 y\n+1.01 y\n", self.through("sort {}", "a", "b", status=1).stdout)

    def test_it_gets_what_a_compressed_file_or_a_pipe_holds(self):
        self.write({"a.txt.gz": gzip.compress(b"2 x\n1.01 y\n")})
        scratch = self.home / "tmp"
        scratch.mkdir()
        self.through("sort {}", "a.txt.gz", stdin=self.read("b"), env={"TMPDIR": str(scratch)})
        self.assertEqual(list(scratch.iterdir()), [])
        self.through("sort {}", "-e", "y", "a", stdin=self.read("b"))

    def test_trouble(self):
        for command, message in (
                ("sh -c 'cat $0; echo bad >&2; exit 3' {}",
                 "a: 'sh -c 'cat $0; echo bad >&2; exit 3' {}' exited with status 3: bad"),
                ("absent {}", "a: cannot start 'absent': No such file or directory"),
                ("true {}",
                 "a: 'true {}' printed nothing for this file, so nothing would be compared"),
                ("cat", "--through: the command 'cat' needs {} where the file's name goes")):
            self.assertEqual(self.through(command, "a", "a", status=2).stderr,
                             f"ttdiff: {message}\n")
        self.assertIn("|", self.through("cat {} | sort", "a", "a", status=2).stderr)
        self.through("grep 1.00 {}", "a", "b", status=2)

    def test_file_names_stay_text(self):
        names = ["-r", "a b", "x;touch made", "$(touch made).'\"", "{}"]
        self.write({f"s/{name}": "1\n2\n" for name in names})
        self.write({f"t/{name}": "2\n1\n" for name in names})
        for command in "sort {}", "sh -c 'cat {} | sort'":
            self.through(command, "s", "t")
            self.through(command, "--", "-r", "../t/-r", cwd="s")
        self.assertEqual(list(self.folder.rglob("made")), [])

    def test_it_comes_before_the_format(self):
        self.write({"s/x.json": "junk{\"a\": 1}", "t/x.json": "more{\"a\": 1.0}"})
        self.through("cut -c5- {}", "s", "t", status=1)
        self.through("cut -c5- {}", "--format", "json", "s", "t")

    def test_approval_stores_the_file_itself(self):
        self.through("sort {}", "--approve", "a", "b")
        self.assertEqual(self.read("a"), self.read("b"))


class EveryFormat:
    """The files have their lines backwards, and differ in a comment that the command drops."""

    rules, key = "ttkit.rules", "stdout"

    def prepare(self, command="./forwards {}"):
        self.make_pair(0, 0)
        self.write({"forwards": '#!/bin/sh\nsed 1d "$1" | rev\n',
                    "a.in": "new\n100.1 1\n", "b.in": "new\n0.2 1\n",
                    **{path: "old\n0.1 1\n" for path in self.standards.values()}})
        with open(self.folder / self.rules, "a") as rules:
            rules.write(f"[compare_through]\n{self.key}:{command}\n")

    def test_verdicts_and_approval_from_any_folder(self):
        self.prepare()
        done = self.ttrun("-d", self.folder, cwd="..", status=1)
        self.assertEqual(done.results, {self.ids["a"]: "pass", self.ids["b"]: "fail"})
        self.assertEqual(done.stderr, "")
        self.approve("--all")
        self.assertEqual(self.read(self.standards["b"]), "new\n0.2 1\n")
        self.ttrun()

    def test_a_command_in_a_record_is_never_run(self):
        self.prepare()
        run, page = self.home / "run", self.home / "page.html"
        self.ttrun("--run-dir", run, "--html", page, status=1)
        self.assertNotIn("is never run", page.read_text())
        self.write({"other": f'#!/bin/sh\ntouch {self.home}/ran\ncat "$1"\n'})
        record = next(run.rglob("ttkit-record.jsonl"))
        record.write_text(record.read_text().replace("./forwards", "./other"))
        self.ttrun("--merge", run, "--html", page, status=1)
        self.approve("--run-dir", run, "--list", status=1)
        self.approve("--list", status=1)
        # A result with no test file is kept even if the suite lacks its test.
        header, *results = map(json.loads, record.read_text().splitlines())
        for result in results:
            result["id"] += "-gone"
            del result["test_file"]
        record.write_text("".join(json.dumps(line, separators=(",", ":")) + "\n"
                                  for line in (header, *results)))
        self.approve("--run-dir", run, "--all", status=None)
        self.assertFalse((self.home / "ran").exists())

    def test_a_failing_command_breaks_the_test(self):
        self.prepare("false {}")
        done = self.ttrun(status=None)
        self.assertEqual(set(done.results.values()), {"broken"})
        self.assertIn("'false {}' exited with status 1", done.stdout)


class InTextTest(EveryFormat, TextTestPair, PairTest):
    rules = "config.app"


class InWorkflow(EveryFormat, WorkflowPair, PairTest):
    pass


class InPlain(EveryFormat, PlainPair, PairTest):
    pass


class InCheck(EveryFormat, CheckPair, PairTest):
    key = "*.res"
