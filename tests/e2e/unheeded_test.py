"""Settings, results and secrets that are easily overlooked, and must not be."""

import base64

from harness import ProgramTest

SECRET = {"API_TOKEN": "sekret12345"}
MASK = "[run_dependent_text]\ndefault:$API_TOKEN{REPLACE <token>}\n"
TEXTTEST = {"config.app": "executable:/bin/true\n", "testsuite.app": "a\n", "a/output.app": "",
            "a/errors.app": ""}


class PlainSuite(ProgramTest):
    def suite(self, lines="run = cat {file}", files=None):
        self.write({"ttkit.ini": f"[tests.t]\neach = **.in\n{lines}\n", "a.in": "1.0\n",
                    "a.expected": "1.0\n", **(files or {})})

    def trouble(self, *arguments):
        return self.call("ttrun", *arguments, status=2).stderr


class Settings(PlainSuite):
    def test_keys_are_checked_in_sections_that_this_run_does_not_use(self):
        for section in ["check", "workflow", "marker.m", "validator.v", "target.x", "revision",
                        "differential", "disturbance.d"]:
            with self.subTest(section):
                self.suite(f"run = cat {{file}}\n[{section}]\ntimeout = 1")
                self.assertIn(f"ttkit.ini:5: [{section}] timeout: unknown key", self.trouble())

    def test_rules_in_other_letter_case(self):
        self.suite(files={"TTkit.rules": ""})
        self.assertIn("TTkit.rules: is not read; rename it to ttkit.rules", self.trouble())

    def test_rules_below_the_root(self):
        self.suite(files={"sub/ttkit.rules": ""})
        self.call("ttrun")
        self.write({"sub/b.in": "", "sub/b.expected": ""})
        self.assertIn("sub/ttkit.rules: is not read for t:sub/b", self.trouble())

    def test_settings_below_the_root(self):
        self.write({"sub/a.check": '@Command "true";\n', "sub/ttkit.ini": "[run]\njobs = 1\n"})
        self.call("ttrun")
        self.write({"sub/ttkit.ini": "[check]\ndiscard_commands_failure = no\n"})
        self.assertIn("sub/ttkit.ini: is not read for sub/a.check", self.trouble())

    def test_a_suite_below_the_root_must_be_excluded(self):
        for formats in ["", "formats = plain\n"]:
            lines = "run = cat {file}\n[run]\n" + formats
            self.suite(lines, {"sub/ttkit.ini": "[tests.u]\neach = *.x\nrun = false\n"})
            self.assertIn("sub/ttkit.ini: is another suite, whose tests are not run from here; "
                          "run that folder apart, and exclude it here", self.trouble())
            self.suite(lines + "exclude = sub")
            self.call("ttrun")

    def test_xfail_does_not_excuse_a_script_that_cannot_start_its_program(self):
        self.suite('run = sh -c ./absent\n[override.a]\nmatch = a\nxfail = a bug')
        self.assertEqual(self.ttrun(status=1).results, {"t:a": "fail"})
        self.call("ttrun", "--recheck", status=1)

    def test_a_misspelt_stem_is_refused_when_only_some_tests_run(self):
        self.write({**TEXTTEST, "testsuite.app": "a\nb\n", "b/output.app": "", "b/errors.app": "",
                    "config.app": "executable:/bin/true\n[relative_float_tolerance]\noutptu:1\n"})
        choices = [["a"], ["app:a"], ["-t", "a"]]
        for choice in choices:
            self.assertIn("did you mean 'output'?", self.trouble(*choice))
        self.write({"b/outptu.app": ""})
        for choice in choices:
            self.assertEqual(self.call("ttrun", *choice).stderr, "")

    def test_a_second_line_of_a_command(self):
        entry = "applications:\n- test_name: w\n  command: |\n    true\n"
        self.write({"w.yml": entry + "    false\n"})
        self.assertIn("its next line would be part", self.call("ttrun", status=2).stdout)
        self.write({"w.yml": entry + "    --option\n      word\n"})
        self.call("ttrun")

    def test_an_environment_file_in_the_syntax_of_a_shell(self):
        self.write({**TEXTTEST, "a/environment.app": "PATH=/bin:/usr/bin\n"})
        self.assertIn("app:1: 'PATH' is followed by '=', but this file takes NAME:value",
                      self.call("ttrun", status=2).stdout)


class Recheck(PlainSuite):
    def test_a_test_that_is_no_longer_skipped_has_not_run(self):
        files = {"b.in": "", "b.expected": ""}
        self.suite("run = cat {file}\n[override.a]\nmatch = a\nskip = later", files)
        self.call("ttrun")
        self.call("ttrun", "--recheck")
        self.suite()
        self.assertIn("t:a: nothing was kept, and it has not run", self.trouble("--recheck"))

    def test_standards_that_changed_places(self):
        self.suite("run = cat {file}\ncompare = stdout=a.expected stderr=e", {"e": ""})
        self.call("ttrun")
        self.suite("run = cat {file}\ncompare = stdout=e stderr=a.expected")
        self.assertIn("its standards have changed", self.trouble("--recheck"))

    def test_a_new_pattern_of_scan_errors(self):
        self.write({"ttkit.ini": "[workflow]\nscan_errors = errors\n", "errors": "FATAL\n",
                    "w.yml": "applications:\n- test_name: w\n  command: echo WARNING\n"})
        self.call("ttrun")
        self.call("ttrun", "--recheck")
        self.write({"errors": "FATAL\nWARNING\n"})
        self.assertIn("its checks have changed", self.trouble("--recheck"))


class Files(PlainSuite):
    def test_approval_does_not_take_inputs_or_settings_for_standards(self):
        for pair, why in [("out={dir}", "the standard of out holds the input a.in"),
                          ("stdout=ttkit.ini", "ttkit.ini cannot be a standard")]:
            with self.subTest(pair):
                self.suite(f"run = ./make\ncompare = {pair}",
                           {"make": "#!/bin/sh\nmkdir out; echo 1 >out/r\n"})
                self.assertIn(why, self.call("ttrun", "--approve", status=2).stdout)
                self.assertEqual(self.read("a.in"), "1.0\n")
                self.assertIn("[tests.t]", self.read("ttkit.ini"))

    def test_the_report_of_a_stub_does_not_outlive_a_failed_start(self):
        settings = "[target.s]\nsuffixes = .sh\ncommand = sh {files}\n"
        self.write({"ttkit.ini": settings, "m.sh": "", "modellist.json": '[{"name": "m"}]'})
        report = f"R-{self.folder.name}-linux-s.csv"
        self.call("ttrun", "--target", "s", "--reportstub", "R")
        self.assertIn("\nm,", self.read(report))
        self.write({"ttkit.ini": settings + "[unclosed\n"})
        self.trouble("--target", "s", "--reportstub", "R")
        self.assertEqual(self.read(report), "")

    def test_junit_files_of_a_batch_do_not_outlive_the_program(self):
        self.write({**TEXTTEST, "program": "#!/bin/sh\n",
                    "config.app": f"executable:{self.folder}/program\n[batch_external_format]\n"
                                  "default:junit\n[batch_external_folder]\n"
                                  f"default:{self.folder}/j\n"})
        self.call("ttrun", "-b")
        self.assertIn("<testcase", self.read("j/app/a.xml"))
        (self.folder / "program").unlink()
        self.call("ttrun", "-b", status=2)
        self.assertEqual(self.read("j/app/a.xml"), "")

    def test_a_patch_that_git_made_is_kept(self):
        mine = "diff --git a/x b/x\nindex 1234567..89abcde 100644\n--- a/x\n+++ b/x\n"
        self.suite("run = echo 2", {"mine.patch": mine})
        self.call("ttrun", status=1)
        self.call("ttapprove", "--patch", "mine.patch", status=2)
        self.call("ttapprove", "--patch", "mine.patch", "--no-such-option", status=2)
        self.assertEqual(self.read("mine.patch"), mine)
        for _ in range(2):
            self.call("ttapprove", "--patch", "ours.patch")


class Secrets(PlainSuite):
    def test_json_of_two_folders(self):
        self.write({"rules": MASK, "s/c.csv": "a,b\n1,2\n", "a/c.csv": "a,b\n1,sekret12345\n",
                    "s/j.json": '{"a": 1}', "a/j.json": '{"a": "sekret12345", "sekret12345": 1}'})
        report = self.call("ttdiff", "-c", "rules", "--json", "-", "s", "a", status=1, env=SECRET)
        self.assertIn("API_TOKEN>", report.stdout)
        self.assertNotIn("sekret", report.stdout)

    def test_a_secret_that_only_a_command_reads(self):
        stored = base64.b64encode(b"x\n")
        self.suite("run = ./encode", {
            "encode": '#!/bin/sh\necho "t $API_TOKEN" | base64\n', "a.expected": stored,
            "ttkit.rules": MASK + "[compare_through]\nstdout:base64 -d {}\n"})
        self.call("ttrun", "--html", "page", status=1, env=SECRET)
        self.assertNotIn("sekret", self.read("page"))
        self.assertIn("stdout was kept without a secret that it held",
                      self.call("ttapprove", "--all", status=2, env=SECRET).stderr)
        self.call("ttdiff", "-c", "ttkit.rules", "-s", "stdout", "--approve", "a.expected", "--run",
                  "./encode", status=2, env=SECRET)
        self.assertEqual(self.read("a.expected"), stored.decode())
