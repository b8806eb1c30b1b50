"""Advice, followed as a user would; finer tolerances; and how much of a tolerance is used."""

import json
import shlex

from harness import ProgramTest

STANDARD = "job 1\njob 2\ntook 0.31 s \nenergy 41.500000\nresidual 1e-16\nsteps 12\n"
NOISY = "job 1\njob 2\ntook 1.25 s\nenergy 41.500001\nresidual -3e-17\nsteps 12\n"
MARGIN = "the tolerance is twice the largest error, rounded up"
WIDE = "".join(f"{name} 2.000000\n" for name in "abcd")


def config_lines(said, indent):
    after = said.split(" at the end of ")[1].splitlines()[1:]
    return "".join(f"{line.strip()}\n" for line in after if line.startswith(indent))


class Ttdiff(ProgramTest):
    def diff(self, standard, actual, *options, status=1):
        self.write({"out.app": standard, "new": actual})
        return self.call("ttdiff", *options, "out.app", "new", status=status).stderr

    def follow(self, standard, actual, *options, config=""):
        self.write({"config": config})
        said = self.diff(standard, actual, "-c", "config", *options)
        alone = said if "it passes with: " in said else self.diff(standard, actual, *options)
        advised = shlex.split(alone.split("it passes with: ")[1].splitlines()[0])
        self.diff(standard, actual, "-c", "config", *options, *advised, status=0)
        self.write({"config": config + config_lines(said, "  ")})
        self.diff(standard, actual, "-c", "config", *options, status=0)
        return said

    def test_mixed_noise(self):
        self.assertIn("this looks like noise: blanks, a duration, last digit, "
                      "noise around zero\n", self.follow(STANDARD, NOISY))

    def test_a_long_rule_is_said_once(self):
        self.write({"config": ""})
        for options, form in (([], "with: -e '^(took)"), (["-c", "config"], "  out:^(took)")):
            said = self.diff("took 1 s\n", "took 2 s\n", *options)
            self.assertIn(form, said)
            self.assertEqual(said.count("{REPLACE"), 1)

    def test_options_say_again_what_they_would_set_aside(self):
        said = self.follow(WIDE + "z 0.0\n", WIDE.replace("00\n", "10\n") + "z 1e-7\n",
                           config="[floating_point_tolerance]\nout:1e-6\n")
        self.assertIn("it passes with: -a 1e-6 -r 1e-5 --exact-integers\n", said)

    def test_config_lines_that_a_typed_tolerance_overrules_are_left_out(self):
        self.write({"config": ""})
        said = self.diff(WIDE, WIDE.replace("00\n", "10\n"), "-c", "config", "-r", "1e-9")
        self.assertTrue(said.endswith(
            f"ttdiff: it passes with: -r 1e-5 --exact-integers\nttdiff: {MARGIN}\n"), said)

    def test_variables_in_a_label_are_not_expanded(self):
        self.follow("$HOME 1.00001 \n", "$HOME 1.00002\n")

    def test_a_rule_that_must_come_first(self):
        said = self.diff("e 2.000000\n", "e 2.000010\n", "-t", "^e{REL 1e-9}")
        self.assertIn("before any other -t: -t '^e{WORD 2}{REL 1e-5}{EXACT INTEGERS}'\n", said)

    def test_a_pipe_needs_its_side_filtered(self):
        self.write({"out": "a\n"})
        said = self.call("ttdiff", "out", stdin="a\r\n", status=1).stderr
        self.assertTrue(said.endswith("it passes with: --filter=both --normalize-eol\n"), said)
        self.call("ttdiff", "--filter=both", "--normalize-eol", "out", stdin="a\r\n")

    def test_a_real_change_gets_no_settings(self):
        self.assertEqual(self.diff(STANDARD, STANDARD.replace("steps 12", "steps 13")),
                         "ttdiff: steps at line 6: 12 → 13\n"
                         "ttdiff: this looks like a real change\n")

    def test_moved_lines_get_a_commented_guess(self):
        cases = "case A\n result {}\ncase B\n result {}\n"
        self.assertEqual(
            self.diff(cases.format("ok", "bad"), cases.format("bad", "ok")),
            "ttdiff: only the order of lines has changed; if that is no result, a guess is:\n"
            "  # [unordered_text]\n  # out:^\\s+result\n  # out:^case\n")

    def test_no_advice_where_none_is_wanted(self):
        self.assertEqual(self.diff(STANDARD, NOISY, "-q"), "")
        crash = self.call("ttdiff", "out.app", "--run", "sh", "-c", "cat new; exit 3", status=1)
        self.assertNotIn("looks like", crash.stderr)
        self.assertNotIn("looks like", self.diff(STANDARD, NOISY, "--approve", status=0))

    def test_json_and_directories(self):
        self.write({"old/a.txt": "e 1.00001\n", "new/a.txt": "e 1.00002\n",
                    "old/b.txt": "n 1\n", "new/b.txt": "n 2\n"})
        done = self.call("ttdiff", "--json", "-", "old", "new", status=1)
        self.assertEqual([file["advice"] for file in json.loads(done.stdout)["files"]], [
            {"noise": ["last digit"], "options": ["-t", "^e{WORD 2}{REL 2e-5}{EXACT INTEGERS}"],
             "config": ["[tolerance_rules]", "a:^e{WORD 2}{REL 2e-5}{EXACT INTEGERS}"]},
            {"noise": [], "options": [], "config": []}])
        self.assertIn("ttdiff: b.txt: this looks like a real change\n", done.stderr)

    def test_tolerance_used(self):
        for options, share in ((["-a", "0.04"], 50), (["-r", "0.01"], 100),
                               (["--digits", "8"], 25), (["-a", "1", "-t", "^e{ABS 0.2}"], 10)):
            self.assertEqual(
                self.diff("e 2.00\nn 1\n", "e 2.02\nn 1\n", "--tolerance-used", *options, status=0),
                f"ttdiff: uses {share}% of its tolerance\n")
        self.write({"old/a.csv": "x\n2.0\n", "now/a.csv": "x\n2.5\n"})
        self.assertEqual(self.call("ttdiff", "--tolerance-used", "-a", "2", "old", "now").stderr,
                         "ttdiff: a.csv: uses 25% of its tolerance\n")


class Ttrun(ProgramTest):
    def suite(self, standard, actual, config=""):
        self.write({"config.app": "executable:/bin/cat\nfilename_convention_scheme:standard\n"
                                  + config,
                    "testsuite.app": "one\n", "one/stdin.app": actual,
                    "one/stdout.app": standard, "one/stderr.app": ""})

    def advice(self):
        done = self.ttrun(status=1)
        advice = done.rows["app:one"]["findings"][0]["advice"]
        self.assertIn(advice.splitlines()[0], done.stdout)
        return advice

    def test_the_config_lines_pass(self):
        config = "[relative_float_tolerance]\nstd*:1e-12\n"
        self.suite(STANDARD, NOISY, config)
        self.suite(STANDARD, NOISY, config + config_lines(self.advice(), "  "))
        self.ttrun()

    def test_a_real_change(self):
        self.suite("steps 12\n", "steps 13\n")
        self.assertEqual(self.advice(), "this looks like a real change")

    def test_a_workflow_gets_advice_in_its_own_keys(self):
        reference = {"type": "reference", "file": "old.txt"}
        entry = {"test_name": "t", "command": "cp {root}/new.txt .", "integration_tests": [
            {"test_outputs": [{"file": "new.txt", "validations": [reference]}]}]}
        self.write({"old.txt": "e 1.00001\n", "new.txt": "e 1.00002\n",
                    "t.yml": f"applications:\n- {json.dumps(entry)}\n"})
        self.assertEqual(self.ttrun(status=1).rows["t"]["findings"][-1]["advice"],
                         "this looks like noise: last digit\n"
                         "it passes with these lines in the reference for new.txt in t:\n"
                         f"  # {MARGIN}\n"
                         "  tolerance_rules:\n  - '^e{WORD 2}{REL 2e-5}{EXACT INTEGERS}'")

    def test_tolerance_used(self):
        for config, share in (("[floating_point_tolerance]\nstdout:0.04\n", 50),
                              ("[floating_point_tolerance]\nstdout:0.02\n", 100),
                              ("[last_digit_tolerance]\nstdout:8\n", 25),
                              ("[tolerance_rules]\nstdout:^e{ABS 0.2}\n", 10)):
            self.suite("e 2.00\n", "e 2.02\n", config)
            self.assertIn(f"(uses {share}% of its tolerance)",
                          self.ttrun("--tolerance-used").stdout)

    def test_finer_tolerances_in_step_and_aligned(self):
        """Each output is tried as it is, and with a row added that must be the only change."""
        standard = "# step energy\n1 2.500\n2 3.500\nresidual 1e-5\ncount 10 of 1.00\n"
        config = ("[last_digit_tolerance]\nstdout:1\n[tolerance_rules]\n"
                  "stdout:^residual{ABS 1e-3}\nstdout:^count{WORD 2}{EXACT}\n"
                  "stdout:^\\d{COLUMN energy}{REL 0.01}\n")
        for old, new, passes in (("2.500", "2.525", True), ("2.500", "2.526", False),
                                 ("1e-5", "9e-4", True), ("1e-5", "2e-3", False),
                                 ("1.00", "1.01", True), ("1.00", "1.02", False),
                                 ("10 of", "10.0 of", True), ("10 of", "10.1 of", False),
                                 ("2 3.5", "3 3.5", False)):
            with self.subTest(new):
                actual = standard.replace(old, new)
                self.suite(standard, actual, config)
                self.ttrun(status=0 if passes else 1)
                diff = ["ttdiff", "-c", "config.app", "-U0", "one/stdout.app"]
                self.call(*diff, stdin=actual, status=0 if passes else 1)
                shown = self.call(*diff, stdin="extra\n" + actual, status=1).stdout
                self.assertEqual(shown.count("\n+") - 1, 1 if passes else 2, shown)
