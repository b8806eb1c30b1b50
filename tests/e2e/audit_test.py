"""ttrun --audit."""

from harness import ProgramTest

TEXT = "g++ -c a.c\n[INFO] go\nenergy 1.5\nforce 2.5\n"


class Audit(ProgramTest):
    def audit(self, settings, *arguments, status=0, files=None):
        self.write({"program": f"#!/bin/sh\ntouch {self.home}/ran\n",
                    "config.app": f"executable:{self.folder}/program\n"
                                  f"filename_convention_scheme:standard\n{settings}",
                    "testsuite.app": "one\n", "one/stdout.app": TEXT, "one/stderr.app": "",
                    **(files or {})})
        done = self.call("ttrun", "--audit", *arguments, status=status)
        self.assertFalse((self.home / "ran").exists())
        return done.stdout + done.stderr

    def test_a_strict_suite_lets_nothing_through(self):
        self.assertEqual(self.audit("").splitlines()[1:], [
            "empty standards (1)", "    stderr: in 1 test",
            "audited 1 test, 2 standards and 0 rules, and found 0 faults",
            "tried 12 wrong outputs; the average test would pass 0% of them"])

    def test_a_regex_by_accident_is_a_fault(self):
        shown = self.audit("[run_dependent_text]\nstdout:g++\nstdout:[INFO]\nstdout:[xy]z\n",
                           status=1)
        self.assertIn("fault: rules that are a regex by accident (2)\n"
                      "    config.app:4: g++   (for that very text, write g\\+\\+)\n"
                      "    config.app:5: [INFO]   (for that very text, write \\[INFO\\])\n", shown)
        self.assertIn("config.app:4: g++   (3 of 4 lines in one/stdout.app", shown)

    def test_idle_rules_are_listed_but_are_no_fault(self):
        shown = self.audit("[run_dependent_text]\nstdout:^force\nstdout:^never\nstdot:^energy\n")
        self.assertIn("rules that fire on no standard (2)\n    config.app:5: ^never\n"
                      "    config.app:6: ^energy   (no standard has its stem)\n", shown)

    def test_idle_tolerance_rules_are_listed(self):
        shown = self.audit("[run_dependent_text]\nstdout:^force\n[tolerance_rules]\n"
                           "stdout:^energy{WORD 1}{EXACT}\nstdout:^energy{WORD 2}{EXACT}\n"
                           "stdout:^energy{ABS 1}\nstdout:^enrgy{EXACT}\nstdout:^force{EXACT}\n"
                           "stdot:^energy{EXACT}\n")
        self.assertIn("tolerance rules that decide on no number (5)\n"
                      "    config.app:6: ^energy{WORD 1}{EXACT}\n"
                      "    config.app:8: ^energy{ABS 1}\n    config.app:9: ^enrgy{EXACT}\n"
                      "    config.app:10: ^force{EXACT}\n"
                      "    config.app:11: ^energy{EXACT}   (no standard has its stem)\n", shown)
        self.assertIn(" and 7 rules,", shown)

    def test_a_loose_tolerance_makes_a_test_blind(self):
        shown = self.audit("[relative_float_tolerance]\nstdout:0.5\n",
                           files={"one/stdout.app": "energy 1.50\n"})
        self.assertIn(" 33%  app:one   (passes 1 of 1 wrong numbers)\n", shown)

    def test_a_test_that_checks_nothing_is_a_fault(self):
        self.assertIn("the rules hide entirely (1)\n    app:one\n",
                      self.audit("[run_dependent_text]\nstdout:.*\n", status=1))

    def test_standards_that_no_testsuite_file_leads_to(self):
        files = {"old/deep/stdout.app": "x", "stdout.app.v2": "x", "data/input.txt": "x",
                 "testsuite.app.v2": "two\n", "two/stdout.app": "x"}
        self.assertIn("belong to no test (2)\n    old\n    stdout.app.v2\n",
                      self.audit("", status=1, files=files))
        self.audit("", "one")

    def test_an_unusual_empty_standard_is_named(self):
        self.assertIn("    one/table.app\n", self.audit("", files={"one/table.app": ""}))

    def test_a_bad_setting_is_trouble(self):
        self.assertIn("config.app:4", self.audit("[floating_point_tolerance]\nstdout:x\n",
                                                 status=2))
