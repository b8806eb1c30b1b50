"""A setting of a config, of ttkit.rules or of a case list is applied, refused or named."""

import json

from harness import ProgramTest
from suites import HELLO, SuiteTest

OFF_BY_1_PERCENT = {"t": ("echo energy 1.01", "energy 1.00\n")}
LOOSE = "[relative_float_tolerance]\ndefault:0.1\n"


class Config(SuiteTest):
    def errors(self, *arguments, status):
        return self.ttrun(*arguments, status=status).stderr.replace(f"{self.folder}/", "")

    def test_what_is_plain_is_applied(self):
        for lines in ["Output:1e-4", "output :1e-4", "OUT*: 1e-4", "Default:1e-4",
                      "[END]\n[ Relative_Float_Tolerance ]\noutput:1e-4",
                      "*:0.1\noutput:1e-4", "[end]\nCreate_Catalogues: True"]:
            with self.subTest(lines):
                self.suite(OFF_BY_1_PERCENT, f"{LOOSE}{lines}\n")
                self.assertEqual(self.errors(status=1), "")

    def test_what_is_not_plain_is_refused(self):
        for lines, message in [
                ("[tolerance_rule]",
                 "4: unknown section 'tolerance_rule'; did you mean 'tolerance_rules'?"),
                ("[end]\nkill_timout:5",
                 "5: unknown key 'kill_timout'; did you mean 'kill_timeout'?"),
                ("[end]\nkill_timeout = 5",
                 "5: cannot read 'kill_timeout = 5'; did you mean 'kill_timeout:VALUE'?"),
                ("[tolerance_rules] # tight",
                 "4: cannot read '[tolerance_rules] # tight'; did you mean '[tolerance_rules]'?"),
                ("create_catalogues:true",
                 "4: create_catalogues has no effect inside [relative_float_tolerance]; "
                 "put [end] before it"),
                ("output=1e-4",
                 "4: no ':' in 'output=1e-4'; [relative_float_tolerance] takes STEM:VALUE"),
                ("[discard_file]",
                 "4: 'discard_file' is not a section; write 'discard_file:VALUE'"),
                ("[tolerance_rules]\noutput: ^energy{EXACT}",
                 "5: ' ^energy{EXACT}' can never match; take out the blank before the '^'"),
                *((f"{stem}:1e-4",
                   f"4: no standard is called '{stem}', so this line of "
                   "[relative_float_tolerance] applies to nothing; did you mean 'output'?")
                  for stem in ("outptu", "stdout", "output.app", "output,errors"))]:
            with self.subTest(lines):
                self.suite(OFF_BY_1_PERCENT, f"{LOOSE}{lines}\n")
                self.assertIn(f"ttrun: config.app:{message}", self.errors(status=2))

    def test_a_switch_is_true_or_false(self):
        self.suite(HELLO, "create_catalogues:yes\n")
        self.assertIn("config.app:2: create_catalogues is 'true' or 'false', not 'yes'",
                      self.ttrun(status=2).stdout)

    def test_other_strays_only_get_a_warning(self):
        self.suite(HELLO, "zebra:1\n[run_dependent_text]\nbinary stuff\n")
        self.assertEqual(self.errors(status=0),
                         "ttrun: warning: config.app:2: unknown key 'zebra'\n"
                         "ttrun: warning: config.app:4: no ':' in 'binary stuff'; "
                         "the line is ignored\n")

    def test_the_nearest_config_wins(self):
        for above, own in ("*", "output"), ("output", "*"):
            with self.subTest(above=above):
                self.suite(OFF_BY_1_PERCENT, f"[relative_float_tolerance]\n{above}:0.1\n",
                           {"t/config.app": f"[relative_float_tolerance]\n{own}:1e-9\n"})
                self.assertEqual(self.ttrun(status=1).results, {"app:t": "fail"})

    def test_stems_that_differ_only_in_case_stay_apart(self):
        self.suite({"t": ("echo 1.01 | tee Log.app >log.app", "")},
                   "[relative_float_tolerance]\nLog:0.1\n",
                   {"t/Log.app": "1.00\n", "t/log.app": "1.00\n"})
        findings = self.ttrun(status=1).rows["app:t"]["findings"]
        self.assertEqual([finding["message"] for finding in findings], ["log differs"])

    def test_what_applies_to_nothing_is_named(self):
        self.suite({**HELLO, **{"u": OFF_BY_1_PERCENT["t"]}},
                   f"{LOOSE}forces:1e-9\n[tolerance_rules]\n"
                   "output:^enrgy{EXACT}\noutput:^energy{REL 0.05}\n")
        self.assertEqual(self.errors(status=0),
                         "ttrun: config.app:4: warning: no standard is called 'forces', so this "
                         "line of [relative_float_tolerance] applies to nothing\n"
                         "ttrun: config.app:6: warning: '^enrgy{EXACT}' decides no number of any "
                         "standard\n")
        for choice in ["-t", "t"], ["t"], ["--id", "app:t"]:
            self.assertEqual(self.errors(*choice, status=0), "")
        self.assertIn("'^enrgy{EXACT}' decides no number", self.errors("t", "u", status=0))

    def test_a_key_that_survives_a_forgotten_end_is_no_idle_stem(self):
        self.suite(HELLO, f"{LOOSE}kill_timeout:60\n")
        self.assertEqual(self.errors(status=0), "")

    def test_advice_names_the_config_that_decides(self):
        self.suite({"t": ("echo e 1.000000001", "e 1.000000002\n")},
                   files={"t/config.app": "[floating_point_tolerance]\noutput:1e-15\n"})
        self.assertIn("with these lines at the end of t/config.app:", self.ttrun(status=1).stdout)


class RulesFile(ProgramTest):
    def run_with(self, rules, status):
        reference = {"type": "reference", "file": "old.txt"}
        entry = {"test_name": "t", "command": "cp {root}/forces.txt .", "integration_tests": [
            {"test_outputs": [{"file": "forces.txt", "validations": [reference]}]}]}
        self.write({"old.txt": "e 1.00\n", "forces.txt": "e 1.01\n", "ttkit.rules": rules,
                    "t.yml": f"applications:\n- {json.dumps(entry)}\n"})
        done = self.ttrun(status=status)
        return done.stdout + done.stderr

    def test_a_key_with_a_dot_matches_the_whole_name(self):
        for key, status in [("forces", 0), ("*.txt", 0), ("forces.txt", 0), ("default", 0),
                            ("*.csv", 1), ("f*.t", 1), ("txt", 1)]:
            with self.subTest(key):
                self.run_with(f"[relative_float_tolerance]\n{key}:0.1\n", status)

    def test_mistakes_are_refused(self):
        self.assertIn("ttkit.rules:1: unknown section 'collate_file'",
                      self.run_with("[collate_file]\n", 2))
        self.assertIn("ttkit.rules:3: no standard is called 'forcse', so this line of "
                      "[relative_float_tolerance] applies to nothing; did you mean 'forces'?",
                      self.run_with(f"{LOOSE}forcse:1e-9\n", 2))


class UnreadRulesFile(SuiteTest):
    def test_it_is_an_error(self):
        self.suite(HELLO, files={"ttkit.rules": LOOSE})
        self.assertIn("ttkit.rules: no test here is of a format that reads this file",
                      self.ttrun(status=2).stderr)


class CaseList(ProgramTest):
    def run_case(self, keys, status, name="modellist.json", command="sh {files}"):
        self.write({"ttkit.ini": f"[target.sh]\nsuffixes = .sh\ncommand = {command}\n"
                                 "objective = cost\n",
                    "m.sh": "echo x = 99; echo cost = 9\n", name: f'[{{"name": "m",\n{keys}}}]'})
        done = self.ttrun("--target", "sh", status=status)
        return done.stdout + done.stderr

    def test_keys_and_the_file_are_found_in_any_letter_case(self):
        self.run_case('"Objective": 5', 1, "ModelList.JSON")
        self.run_case('"Objective": 9, "comment": "a", "comment": "b"', 0, "ModelList.JSON")

    def test_a_check_is_never_dropped(self):
        for keys, message in [
                ('"values": {"x": 5}, "values": {}, "comment": 1, "comment": 2',
                 "the key 'values' is given twice"),
                ('"values": {"x": 5}, "Values": {}', "the key 'values' is given twice"),
                ('"values": {"x": 5, "x": 99}', "the key 'x' is given twice"),
                ('"objectve": 5', "did you mean 'objective'?")]:
            with self.subTest(keys):
                self.assertRegex(self.run_case(keys, 2), f"broken m@sh.*\n?.*json:2: .*{message}")

    def test_a_shell_operator_in_the_command_is_refused(self):
        self.assertRegex(self.run_case('"objective": 9', 2, command="sh {files} && false"),
                         "ttkit.ini:3: .*'&&'")


class StrayRule(SuiteTest):
    def test_a_rule_outside_any_section_is_told_that_it_needs_one(self):
        self.write({"ttkit.ini": "[tests.t]\neach = *.in\nrun = true\n", "a.in": "",
                    "ttkit.rules": "stdout:^pid\n"})
        self.assertEqual(
            self.call("ttrun", status=2).stderr,
            f"ttrun: {self.folder}/ttkit.rules:1: unknown key 'stdout'; a rule or a tolerance "
            "needs a section above it, such as [run_dependent_text]\n")
