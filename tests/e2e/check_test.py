"""ttcheck's command line, reports and files, and .check files under ttrun."""

import json
import os
import shutil
from xml.etree import ElementTree

from harness import SOURCE, ProgramTest

TABLE = "t y\n0 1\n1 2\n"


class ReportTest(ProgramTest):
    def test_report_log_and_junit_tell_each_step(self):
        self.write({"a.check": f"@Command './w <{'é' * 71}';\n@Test 'r' 's' 1 'y';",
                    "w": f"#!/bin/sh\nprintf '{TABLE}' >r", "s": "t y\n0 1\n1 3\n",
                    "sub/bad.check": "\n@Foo;",
                    "sub/skip.check": "@Requires {'<x>'}; @Command 'a';"
                                      "@Command '" + "b" * 60 + "';"})
        done = self.call("ttcheck", status=1)
        self.assertEqual(done.stdout, f"""\
entering directory '{self.folder}'
* beginning of test './a.check'
** Exec-1 ./w <{'é' * 52}... [SUCCESS]
** Compare-1 'r' and 's', column '1'                                   [SUCCESS]
** Compare-2 'r' and 's', column 'y'                                   [ FAILED]
* end of test './a.check'                                              [ FAILED]
======
entering directory '{self.folder}/sub'
* beginning of test './sub/bad.check'
test failed : 'bad.check', reason:
sub/bad.check:2:1: unknown keyword '@Foo'
* end of test './sub/bad.check'                                        [ FAILED]
======
entering directory '{self.folder}/sub'
* beginning of test './sub/skip.check'
** Exec-1 a                                                            [SKIPPED]
** Exec-2 {'b' * 57}... [SKIPPED]
test skipped : 'skip.check', reason:
the component '<x>' is missing
* end of test './sub/skip.check'                                       [SKIPPED]
======
""")
        self.assertEqual(done.stderr, """\
ttcheck: a.check:2: Compare-2: 1 of 2 values are beyond the precision (absolute 1e-08)
  largest error: r:3: 2 against 3 (absolute error 1, relative 0.5)
""")
        self.assertEqual(self.read("tfel-check.log"), done.stdout)
        self.assertIn("largest error: r:3", self.read("a.checklog"))
        self.assertEqual(self.junit("TEST-a.xml"), [
            ("a", "Exec-1", "system-out"), ("a", "Compare-1", "system-out"),
            ("a", "Compare-2", "failure")])
        self.assertEqual(self.junit("sub/TEST-bad.xml"), [("bad", "File", "failure")])
        self.assertEqual(self.junit("sub/TEST-skip.xml"), [("skip", "File", "skipped")])

    def junit(self, name):
        return [(case.get("classname"), case.get("name"), case[0].tag)
                for case in ElementTree.parse(self.folder / name).getroot()]

    def test_an_output_is_checked_before_the_next_command_runs(self):
        self.write({"a.check": """@Command 'echo a' {expected_output: 'a'};
                                  @Command 'mv a-Exec-1.out kept';""",
                    "b.check": """@Command 'echo a' {expected_output: 'b'};
                                  @Command 'sed -i s/a/b/ b-Exec-1.out';"""})
        self.call("ttcheck", "a.check")
        self.assertIn("line 1 of the output is 'a', not 'b'",
                      self.call("ttcheck", "b.check", status=1).stderr)

    def test_a_command_is_reported_as_it_ends(self):
        self.write({"a.check": "@Command 'true'; @Command 'grep -q Exec-1.true report';",
                    "go": '#!/bin/sh\nexec ttcheck "$@" > report\n'})
        self.call("sh", "go")
        self.assertEqual(self.read("report"), self.read("tfel-check.log"))
        self.call("sh", "go", "--synchronize-terminal-output", status=1)

    def test_colour_stays_out_of_the_log(self):
        self.write({"a.check": ""})
        self.assertIn("\x1b[", self.call("ttcheck", "--use-terminal-colors").stdout)
        self.assertNotIn("\x1b[", self.read("tfel-check.log"))

    def test_a_report_that_cannot_be_written_is_trouble(self):
        self.write({"a.check": "", "TEST-a.xml/in-the-way": ""})
        self.assertIn("TEST-a.xml", self.call("ttcheck", status=2).stderr)


class CommandLineTest(ProgramTest):
    def test_bad_usage_runs_nothing(self):
        self.write({"a.check": "@Command 'touch ran';", "x.config": "substitutions: {x: y};",
                    "bad.config": "component: {a};"})
        for arguments, cause in [
                (["--clean-up=no"], "--clean-up is true or false, not 'no'"),
                (["--mixed=either"], "--mixed is both or sum, not 'either'"),
                (["-j", "0"], "--jobs needs a whole number from 1, not '0'"),
                (["--jobs=99999"], "--discard-jobs-limit allows that"),
                (["--@x=1"], "a substitution is --@NAME@=TEXT, not '--@x=1'"),
                (["--@x@=1", "-c", "x.config"],
                 "x.config:1:17: @x@ is already defined on the command line"),
                (["-c", "bad.config"],
                 "bad.config:1:1: unknown setting 'component'; did you mean 'components'?"),
                (["a.check", "absent.check"], "absent.check: no such file"),
                (["."], ".: not a regular file")]:
            with self.subTest(arguments):
                self.assertIn(cause, self.call("ttcheck", *arguments, status=2).stderr)
                self.assertFalse((self.folder / "ran").exists())

    def test_no_file_is_trouble(self):
        self.assertIn("no .check file", self.call("ttcheck", status=2).stderr)

    def test_order_of_discovery(self):
        names = [".hidden.check", "z.check", ".d/a.check", "a/b.check", "a/a/a.check"]
        self.write({**dict.fromkeys(names, ""), ".check": "@Wrong;"})
        self.call("ttcheck", "--json", "rows")
        self.assertEqual([json.loads(row)["id"] for row in self.read("rows").splitlines()], names)

    def test_an_operand_gets_the_configuration_of_its_folders(self):
        self.write({"tfel-check.config": "substitutions: {a: one};",
                    "sub/tfel-check.config": "substitutions: {b: two};",
                    "sub/t.txt": "@Command 'echo @a@ @b@' {expected_output: 'one two'};"})
        self.call("ttcheck", "-j", "sub/t.txt", "-c", "tfel-check.config")
        self.write({"sub/tfel-check.config": "substitutions: {a: two};"})
        self.assertIn("sub/tfel-check.config:1:17: @a@ is already defined at tfel-check.config:1",
                      self.call("ttcheck", "sub/t.txt", status=2).stderr)

    def test_default_components_come_from_tfel(self):
        self.write({"bin/mfront": "#!/bin/sh\necho available:; echo \"- x$1\" | cut -c1-3,11-15\n",
                    "bin/tfel-config": "#!/bin/sh\n[ $1 = --madnex-support ] && echo true\n",
                    "a.check": "@Requires {'mfront::model::xmodel_interface', 'tfel::madnex'};"})
        env = {"PATH": f"{self.folder}/bin:{self.env['PATH']}"}
        self.assertEqual(self.call("ttcheck", "--list-default-components", env=env).stdout, """\
- tfel::madnex
- mfront::material_property::xmater_interface
- mfront::behaviour::xbehav_interface
- mfront::model::xmodel_interface
""")
        self.assertIn("[SUCCESS]", self.call("ttcheck", env=env).stdout)
        self.assertIn("- '@python@': 'python3'\n",
                      self.call("ttcheck", "--list-default-substitutions").stdout)

    def test_jobs_run_side_by_side(self):
        os.mkfifo(self.folder / "pipe")
        self.write({"a.check": "@Command 'timeout 20 cat pipe';", "data": "x",
                    "b.check": "@Command 'timeout 20 cp data pipe';"})
        self.call("ttcheck", "-j", "2", "--discard-jobs-limit")


class CommandTest(ProgramTest):
    def test_input_is_inherited_only_under_ttcheck(self):
        self.write({"a.check": "@Command 'cat' {expected_output: 'typed'};"})
        self.call("ttcheck", stdin="typed\n")
        self.ttrun(stdin="typed\n", status=1)

    def test_a_script_needs_no_first_line(self):
        self.write({"a.check": "@Command './s' {expected_output: 'ran'};", "s": "echo ran\n"})
        (self.folder / "s").chmod(0o755)
        self.call("ttcheck")

    def test_a_failure_shows_the_end_of_the_output(self):
        self.write({"a.check": "@Command './s';", "s": "#!/bin/sh\nseq 30; exit 3\n"})
        self.assertEqual(self.call("ttcheck", status=1).stderr,
                         "ttcheck: a.check:1: Exec-1: the command exited with status 3\n"
                         "  a-Exec-1.out ends with:\n"
                         + "".join(f"    {line}\n" for line in range(21, 31)))

    def test_only_fresh_results_forgive(self):
        self.write({"a.check": "@Command 'cp s r'; @Command 'false'; @Test 'r' 's' 2;",
                    "b.check": "@Command 'cp s r'; @Command 'chmod +x old'; @Command 'false';"
                               "@Test 'r' 's' 2; @Test 'old' 's' 2;",
                    "c.check": "@Command 'cp s r'; @Command './absent' {shall_fail: true};"
                               "@Test 'r' 's' 2;", "s": TABLE, "old": TABLE})
        done = self.call("ttcheck", "a.check")
        self.assertRegex(done.stdout, r"Exec-2 false +\[ FAILED\]")
        self.assertIn("warning: Exec-2 failed, but is forgiven", done.stderr)
        self.assertIn("no command wrote 'old' in this run",
                      self.call("ttcheck", "b.check", status=1).stderr)
        self.call("ttcheck", "c.check", "--discard-commands-failure", status=1)


class CleaningTest(ProgramTest):
    def test_links_are_never_followed_and_the_test_stays(self):
        self.write({"keep/deep/file": "", "keep/file": "", "t/folder/x": "", "t/a.check": """
            @CleanFiles {'through/file', 'folder'};
            @CleanDirectories {'link/', 'through/deep', 'through/.', '.', '..', '', '../t'};"""})
        for name in ("link", "through"):
            (self.folder / "t" / name).symlink_to("../keep")
        done = self.call("ttcheck")
        for name in ("keep/deep/file", "keep/file", "t/a.check", "t/folder/x"):
            self.assertTrue((self.folder / name).exists(), name)
        self.assertFalse((self.folder / "t/link").is_symlink())
        self.assertEqual(done.stderr.count("'through' is a link"), 3)
        self.assertEqual(done.stderr.count("it holds the test itself"), 4)

    def test_options_choose_when(self):
        for command, option, stays in [("true", "--clean-up=false", True),
                                       ("false", "--discard-clean-up-on-failure=false", False)]:
            self.write({"a.check": f"@Command '{command}'; @CleanFiles {{'f'}};", "f": ""})
            self.call("ttcheck", option, status=int(command == "false"))
            self.assertEqual((self.folder / "f").exists(), stays)


def as_settings(arguments):
    """Return ttcheck's ARGUMENTS as ttrun's files, or None if they have no such form."""
    settings, substitutions, configs = [], [], []
    words = iter(arguments)
    for word in words:
        name, _, value = word.lstrip("-").partition("=")
        if name in ("c", "config"):
            configs.append(value or next(words))
        elif name.startswith("@"):
            substitutions.append(f"'{name.strip('@')}': '{value}'")
        elif name in ("mixed", "discard-commands-failure"):
            settings.append(f"{name.replace('-', '_')} = {value}")
        else:
            return None
    return {"ttkit.ini": "\n".join(["[check]", *settings, f"config = given {' '.join(configs)}"]),
            "given": f"substitutions: {{{', '.join(substitutions)}}};"}


class TtrunTest(ProgramTest):
    def test_conformance_cases_give_the_same_verdicts(self):
        lines = (SOURCE / "tests/conformance/check.jsonl").read_text().splitlines()
        cases = [case for case in map(json.loads, lines) if as_settings(case["args"])]
        self.assertGreater(len(cases), 0.9 * len(lines))
        for case in cases:
            with self.subTest(case["id"]):
                shutil.rmtree(self.folder)
                self.write({**case["files"], **(as_settings(case["args"]) if case["args"] else {})})
                results = self.ttrun("--jobs", 1, status=None).results
                self.assertEqual({name: result.replace("broken", "fail")
                                  for name, result in results.items()}, case["expected"])

    def test_files_of_a_folder_take_turns(self):
        text = "@Command 'mkdir busy'; @Command 'sleep 0.1'; @Command 'rmdir busy';"
        self.write({"a.check": text, "b.check": text})
        self.assertEqual(self.ttrun("--jobs", 2).results, {"a.check": "pass", "b.check": "pass"})

    def test_a_timeout_is_never_forgiven(self):
        self.write({"a.check": "@Command 'cp s r'; @Command 'sleep 60' {shall_fail: true};"
                               "@Test 'r' 's' 2;", "s": TABLE})
        self.assertEqual(self.ttrun("--timeout", 0.3, status=1).results, {"a.check": "fail"})

    def test_a_failure_gives_its_cause(self):
        self.write({"a.check": "@Test 'r' 's' 'z';", "r": TABLE, "s": TABLE})
        self.assertIn("r:1: no column 'z' in the legend 't y'", self.ttrun(status=1).stdout)
