"""ttfilter --learn, ttrun --learn, and the advice of a retry that passes."""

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
        self.write({"out.1": "$HOME {a} took 1.5s\nx 1.000000001\n",
                    "out.2": "$HOME {a} took 2.5s\nx 1.000000002\n",
                    "out.3": "$HOME {a} took 2.5s\nx 1.1\n"})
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
        self.assertEqual(lines[:3] + lines[4:5], [
            "# a: 2 differences not explained, and not hidden", "#   - seed 17 \\x1b",
            "#   + seed 4 \\x1b", "#   + more"])
        guess = lines[3].removeprefix("#   if that is no result: a:")
        self.assertEqual(self.call("ttfilter", "-e", guess, "a").stdout, "seed <text>\n")

    def learn(self, first, other, status=0):
        self.write({"out.1": first, "out.2": other})
        learned = self.call("ttfilter", "--learn", "out.1", "out.2", status=status).stdout
        self.write({"learned": learned})
        return learned

    def passes(self, text):
        self.write({"out.3": text})
        return self.call("ttdiff", "-c", "learned", "out.1", "out.3", status=None).returncode == 0

    def test_a_guess_covers_all_that_varies_in_its_line(self):
        learned = self.learn("e -4.25\nforces | 4.19 | 4.19 | 81.16 | 7 calls\n",
                             "e -4.25\nforces | 5.3 | 5.3 | 83.30 | 7 calls\n", 1)
        self.write({"learned": "[run_dependent_text]\n" + learned.partition("no result: ")[2]})
        self.assertTrue(self.passes("e -4.25\nforces | 1.0 | 2.0 | 3.0 | 7 calls\n"))
        self.assertFalse(self.passes("e -4.25\nforces | 1.0 | 2.0 | 3.0 | 8 calls\n"))

    def test_a_value_that_stayed_the_same_is_not_hidden_with_its_namesake(self):
        text = "Simulated\nTime: {}\nWall clock\nTime: {}\n".format
        self.learn(text("10.0", "0.53"), text("10.0", "0.61"))
        self.assertTrue(self.passes(text("10.0", "7.5")))
        self.assertFalse(self.passes(text("20.0", "0.53")))

    def test_one_equal_time_among_many_costs_no_further_rule(self):
        def log(shift):
            return "".join(f"test_{chr(97 + n // 26)}{chr(97 + n % 26)} passed in "
                           f"0.{(n * 13 + shift * (n != 50)) % 100:02} s\n" for n in range(200))
        self.assertEqual(self.learn(log(0), log(7)).count("\nout:"), 1)

    def test_lines_that_only_moved_get_a_guess(self):
        learned = self.learn("case A\nrank 0 e=1.5\nrank 1 e=2.5\n",
                             "case A\nrank 1 e=2.5\nrank 0 e=1.5\n", 1)
        self.assertIn("#   it has only moved; if it may stand anywhere, past any heading, "
                      "under [unordered_text]: out:^rank(?!\\S)\n", learned)
        self.assertNotRegex(learned, "(?m)^[^#]")

    def test_a_noisy_residual_does_not_hide_a_small_constant(self):
        self.learn("residual 1.2e-15\ncharge 1.6e-19\n", "residual 3.1e-15\ncharge 1.6e-19\n")
        self.assertFalse(self.passes("residual 1.2e-15\ncharge 9.9e-19\n"))

    def test_a_number_under_a_tolerance_rule_is_left_to_it(self):
        self.write({"c": "[tolerance_rules]\no:^E{WORD 2}{EXACT}\n", "o.1": "E 1.0000001\n",
                    "o.2": "E 1.0000002\n"})
        said = self.call("ttfilter", "--learn", "-c", "c", "o.1", "o.2", status=1).stdout
        self.assertNotRegex(said, "(?m)^[^#]")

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

    def test_merged_lines_make_the_suite_pass_and_no_file_changes(self):
        self.suite(VARYING, "one", "two")
        before = self.file_contents()
        learned = self.call("ttrun", "--learn").stdout
        self.assertEqual(self.file_contents(), before)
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

    def test_standards_from_another_machine_are_learned_from_but_no_bug(self):
        program = '#!/bin/sh\necho "host here\nseed $$\nx 1.00000000$1\nenergy {}"\n'.format
        self.suite(program("2.5"), "one", "two", "three")
        for index, test in enumerate(("one", "two", "three")):
            self.write({f"{test}/options.app": str(index + 1), f"{test}/stderr.app": "",
                        f"{test}/stdout.app": "host there\nseed 1\nx 1.000000000\nenergy 2.5\n"})
        learned = self.call("ttrun", "--learn", "--from-standards", "--apply").stdout
        self.assertIn("# 6 of 6 outputs agree with their standards in 2 runs, with these", learned)
        self.call("ttrun")
        config = self.read("config.app")
        self.write({"program": program("2.6")})
        self.assertIn("# app:one, stdout: 1 difference not explained, and not hidden\n",
                      self.call("ttrun", "--learn", "--from-standards", "--apply", status=1).stdout)
        self.assertEqual(self.read("config.app"), config)

    def test_a_test_of_an_area_is_not_turned_into_another_kind(self):
        self.write({"t.ref": "t e\n1 2.2500000\n2 3.5\n",
                    "program": "#!/bin/sh\nprintf 't e\\n1 2.2500001\\n2 3.5\\n'\n",
                    "t.check": "@Command './program'; @Precision 1e-12;\n"
                               "@TestType Area interpolation Linear using 't';\n"
                               "@Test 't-Exec-1.out' 't.ref' 'e';\n"})
        said = self.call("ttrun", "--learn", "--from-standards", status=1).stdout
        self.assertIn("no setting can be learned for this comparison", said)
        self.assertNotIn("@Precision", said)

    def test_from_standards_goes_with_learn(self):
        self.assertIn("--from-standards goes with --learn",
                      self.call("ttrun", "--from-standards", status=2).stderr)

    def test_a_result_that_varies_is_reported(self):
        self.suite("#!/bin/sh\necho answer $$\n", "one")
        done = self.call("ttrun", "--learn", status=1)
        self.assertIn("# app:one, stdout: 1 difference not explained", done.stdout)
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
