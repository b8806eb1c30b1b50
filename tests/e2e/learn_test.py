"""ttfilter --learn, ttrun --learn, and the advice of a retry that passes."""

import json
import shutil
import textwrap

from harness import ProgramTest

VARYING = """#!/bin/sh
echo "$1 started $(date) as pid $$ in $PWD"
echo "solved in 0.$$s"
echo "period 2.5s"
"""


class LearnFromFiles(ProgramTest):
    def test_the_lines_are_a_config_that_makes_the_files_equal(self):
        self.write({"out.1": "$HOME {a} took 1.5s\nx 1.000000001\njob 1\njob 2\n",
                    "out.2": "$HOME {a} took 2.5s\nx 1.000000002\njob 2\njob 1\n",
                    "out.3": "$HOME {a} took 2.5s\nx 1.1\njob 2\njob 1\n"})
        self.write({"learned": self.call("ttfilter", "--learn", "out.1", "out.2").stdout})
        self.assertEqual(self.call("ttdiff", "-c", "learned", "out.1", "out.2").stderr, "")
        self.call("ttdiff", "-c", "learned", "out.1", "out.3", status=1)
        again = self.call("ttfilter", "-c", "learned", "--learn", "out.1", "out.2")
        self.assertEqual((again.stdout, again.stderr),
                         ("", "ttfilter: the texts are equal already\n"))

    def test_a_third_file_teaches_more(self):
        self.write({"a": "took 1s\npid 100\n", "b": "took 2s\npid 100\n"})
        done = self.call("ttfilter", "--learn", "a", "b", "-", stdin="took 2s\npid 101\n")
        self.assertRegex(done.stdout, r"(?s)a duration: 1s, then 2s.*a process id: 100, then 101")

    def test_what_is_not_explained_is_shown_and_only_guessed_at(self):
        self.write({"a": "seed 17 \x1b\n", "b": "seed 4 \x1b\nmore\n"})
        lines = self.call("ttfilter", "--learn", "a", "b", status=1).stdout.splitlines()
        self.assertEqual(lines[:3] + lines[4:], [
            "# not explained, and not hidden: 2 lines", "#   - seed 17 \\x1b",
            "#   + seed 4 \\x1b", "#   + more"])
        guess = lines[3].removeprefix("#   if that is no result: a:")
        self.assertEqual(self.call("ttfilter", "-e", guess, "a").stdout, "seed <number> \x1b\n")

    def test_a_tolerance_is_proposed_only_for_the_numbers_that_it_reaches(self):
        def learn(settings, first, other, status):
            self.write({"c": settings, "o.1": first, "o.2": other})
            return self.call("ttfilter", "--learn", "-c", "c", "o.1", "o.2", status=status).stdout

        exact, loose = (f"[tolerance_rules]\no:^E{{WORD 2}}{{{it}}}\n" for it in ("EXACT", "ABS 1"))
        for unit in "", " s":
            said = learn(exact, f"E 1.0000001{unit}\n", f"E 1.0000002{unit}\n", 1)
            self.assertIn("a tolerance rule refuses it", said)
            self.assertNotIn("o:", said)
        first, other = "E 1.0000001 x 2.00000000001\n", "E 1.0000002 x 2.00000000002\n"
        self.assertIn("\no:1e-10\n", learn(loose, first, other, 0))
        self.assertIn("\no:1e-10\n",
                      learn(exact, first.replace(" x", "\nx"), other.replace(" x", "\nx"), 1))
        self.assertNotIn("tolerance]", learn("", "E 1.0000001\n", "E    1.0000002\n", 1))

    def test_bad_usage(self):
        self.write({"a": ""})
        self.assertIn("two or more", self.call("ttfilter", "--learn", "a", status=2).stderr)
        self.assertIn("gone", self.call("ttfilter", "--learn", "a", "gone", status=2).stderr)

    def test_rules_for_a_compilers_report_hold_for_further_runs(self):
        if not shutil.which("gcc"):
            self.skipTest("gcc is missing")
        self.write({"a.c": "#include <stdio.h>\nint main(void) { int unused; }\n"})
        command = ("gcc", "-O2", "-Wall", "-ftime-report", "-c", "a.c")
        runs = [self.call(*command).stderr for _ in range(6)]
        if len(set(runs[:3])) == 1:
            self.skipTest("gcc's times do not vary here")
        self.write({f"cc.{index}": text for index, text in enumerate(runs)})
        learned = self.call("ttfilter", "--learn", "cc.0", "cc.1", "cc.2", status=None)
        self.write({"learned": learned.stdout, "wrong": runs[0].replace("unused", "other")})
        for index in range(1, 6):
            self.call("ttdiff", "-c", "learned", "cc.0", f"cc.{index}")
        self.call("ttdiff", "-c", "learned", "cc.0", "wrong", status=1)


class LearnFromRuns(ProgramTest):
    def suite(self, program, *tests):
        self.write({"program": program, "testsuite.app": "\n".join(tests),
                    "config.app": f"executable:{self.folder}/program\n"
                                  "filename_convention_scheme:standard\n",
                    **{f"{test}/options.app": "run" for test in tests}})

    def files(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def test_merged_lines_make_the_suite_pass_and_no_file_changes(self):
        self.suite(VARYING, "one", "two")
        before = self.files()
        learned = self.call("ttrun", "--learn").stdout
        self.assertEqual(self.files(), before)
        self.assertTrue(learned.startswith("# Add to config.app:\n"), learned)
        self.assertIn("# 4 of 4 outputs agree in 3 runs, with these lines", learned)
        for kind in ("a date", "a process id", "a temporary path", "a duration"):
            self.assertEqual(learned.count(f"# {kind}: "), 1, learned)
        self.assertIn("no test to run", self.call("ttrun", "--failed").stdout)
        self.write({"config.app": self.read("config.app") + learned})
        self.call("ttrun", status=1)
        self.call("ttapprove", "--all")
        self.call("ttrun")
        self.write({"program": VARYING.replace("2.5s", "2.6s")})
        self.call("ttrun", status=1)

    def test_a_workflows_reference_gets_keys_to_paste(self):
        flow = ("applications:\n- test_name: t\n  command: ./program\n  integration_tests:\n"
                "  - test_outputs:\n    - file: out.txt\n      validations:\n"
                "      - type: reference\n        file: ref.txt\n")
        program = '#!/bin/sh\necho "it\'s pid $$\ne 1.0000000$$\nn 1" >out.txt\n'
        self.write({"a.workflow.yml": flow, "program": program,
                    "ref.txt": "it's pid 1\ne 1.0\nn 1\n"})
        learned = self.call("ttrun", "--learn").stdout
        self.assertTrue(learned.startswith("# Add to the reference for out.txt in t:\nrules:\n"))
        self.write({"a.workflow.yml": flow + textwrap.indent(learned, " " * 8)})
        self.call("ttrun", status=None)
        self.call("ttapprove", "--all", "--whole")
        self.call("ttrun")
        self.write({"program": program.replace("n 1", "n 2")})
        self.call("ttrun", status=1)

    def test_a_workflow_has_a_key_for_order(self):
        rule = {"type": "reference", "file": "ref.txt"}
        entry = {"test_name": "t", "command": "./program", "integration_tests": [
            {"test_outputs": [{"file": "out.txt", "validations": [rule]}]}]}
        self.write({"a.workflow.yml": json.dumps({"applications": [entry]}),
                    "program": f"#!/bin/sh\nmkdir {self.home}/once && r=-r\n"
                               "printf 'job a\\njob b\\n' | sort $r >out.txt\n"})
        self.assertIn("unordered:\n# the order of lines: job b\n- '^job\\b'\n",
                      self.call("ttrun", "--learn").stdout)

    def test_a_result_that_varies_is_reported(self):
        self.suite("#!/bin/sh\necho answer $$\n", "one")
        done = self.call("ttrun", "--learn", status=1)
        self.assertIn("# app:one, stdout:\n# not explained", done.stdout)
        self.assertNotIn("[run_dependent_text]", done.stdout)

    def test_a_test_that_cannot_run_is_trouble(self):
        self.suite(VARYING, "one")
        self.write({"testsuite.app": "one\ngone\n"})
        self.assertIn("app:gone", self.call("ttrun", "--learn", status=2).stderr)

    def test_a_retry_that_passes_proposes_the_rule(self):
        self.suite(f"#!/bin/sh\nmkdir {self.home}/once 2>&- && echo took 2s || echo took 1s\n",
                   "one")
        self.write({"one/stdout.app": "took 1s\n", "one/stderr.app": ""})
        shown = self.call("ttrun", "--retries", 1).stdout
        self.assertIn("stdout differed in an earlier attempt", shown)
        rule = next(line for line in shown.splitlines() if "{REPLACE" in line)
        self.write({"config.app": f"{self.read('config.app')}[run_dependent_text]\n{rule}\n"})
        (self.home / "once").rmdir()
        self.call("ttrun")
