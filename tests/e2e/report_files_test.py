"""No report or patch replaces a file of the user's, or outlives the run that wrote it."""

import xml.etree.ElementTree as ElementTree

from harness import ProgramTest

CHECK = '@Command "true";\n'
SUITE = {"config.app": "executable:/bin/echo\nfilename_convention_scheme:standard\n",
         "testsuite.app": "t\n", "t/options.app": "new\n", "t/stdout.app": "old\n",
         "t/stderr.app": ""}
REPORTS = ("--json", "--junit", "--html", "--csv")


def refusal(program, name, kind="report"):
    return (f"{program}: {name}: will not be overwritten, since it is not an earlier {kind} of "
            "ttkit's; name another file, or remove this one")


class ReportFilesTest(ProgramTest):
    def refuse(self, command, complaint):
        self.assertEqual(self.call(*command.split(), status=2).stderr.splitlines()[0], complaint)

    def test_a_test_is_not_replaced(self):
        self.write({"a.check": CHECK, "b.check": CHECK})
        (self.folder / "link").symlink_to("a.check")
        for option in REPORTS:
            self.refuse(f"ttrun {option} a.check", refusal("ttrun", "a.check"))
        self.refuse("ttrun --json link", refusal("ttrun", "link"))
        self.refuse("ttrun --against HEAD --report a.check", refusal("ttrun", "a.check"))
        self.refuse("ttcheck --json a.check b.check", refusal("ttcheck", "a.check"))
        self.call("ttrun", "--json", "a.check", "--bogus", status=2)
        self.write({"ttkit.ini": "[run]\njunit = a.check\n"})
        self.refuse("ttrun", refusal("ttrun", self.folder / "a.check"))
        self.call("ttrun", "missing", status=2)
        self.assertEqual(self.read("a.check"), CHECK)

    def test_a_standard_is_not_replaced(self):
        self.write({**SUITE, "old.json": '{"energy": 41.5}\n', "new.json": '{"energy": 99.9}\n'})
        self.refuse("ttdiff --json old.json new.json", refusal("ttdiff", "old.json"))
        self.refuse("ttdiff --report old.json t t", refusal("ttdiff", "old.json"))
        self.assertEqual(self.read("old.json"), '{"energy": 41.5}\n')
        self.call("ttrun", status=1)
        self.refuse("ttapprove --all --patch t/stdout.app",
                    refusal("ttapprove", "t/stdout.app", "patch"))
        self.assertEqual(self.read("t/stdout.app"), "old\n")

    def test_an_earlier_report_that_is_an_input_is_kept(self):
        self.write({"a": "1\n"})
        self.call("ttdiff", "--json", "r", "a", "a")
        before = self.read("r")
        self.refuse("ttdiff --json r r a", "ttdiff: --json would overwrite 'r', which is an input")
        self.assertEqual(self.read("r"), before)

    def test_two_reports_cannot_share_a_file(self):
        self.write({"a.check": CHECK})
        self.refuse("ttrun --json r --junit ./r",
                    "ttrun: --junit would overwrite './r', which is another report")

    def test_each_kind_replaces_an_earlier_one(self):
        self.write(SUITE)
        for command in [*(f"ttrun {option} out" for option in REPORTS), "ttdiff --report out t t",
                        "ttdiff --json out t t", "ttapprove --all --patch out"]:
            for _ in range(2):
                self.assertIn(self.call(*command.split(), status=None).returncode, (0, 1), command)
                self.assertNotEqual(self.read("out"), "")

    def test_a_green_report_does_not_outlive_a_failed_start(self):
        good = "[run]\njunit = ini.xml\n"
        for settings, words in [(good + "jobs = many\n", ""),
                                ("[run]\noops\njunit = ini.xml\n", ""),
                                (good, "missing"), (good, "--bogus"), (good, "-bogus"),
                                (good, "--shard 3/2"), (good, "-k (")]:
            for report, option in ("ini.xml", ""), ("typed.xml", "--junit typed.xml"):
                with self.subTest(settings=settings, words=words, report=report):
                    self.write({"a.check": CHECK, "ttkit.ini": good})
                    self.call("ttrun", *option.split())
                    self.write({"ttkit.ini": settings})
                    self.call("ttrun", *words.split(), *option.split(), status=2)
                    if self.read(report):
                        suite = ElementTree.fromstring(self.read(report))
                        self.assertEqual((suite.get("tests"), suite.get("errors")), ("1", "1"))

    def test_nor_does_it_in_the_other_programs(self):
        self.write({"a.check": CHECK})
        for good, bad in [("ttcheck --json r", "ttcheck --json r missing.check"),
                          ("ttdiff --json r a.check a.check", "ttdiff --json r a.check missing"),
                          ("ttdiff --json r a.check a.check", "ttdiff --bogus --json r")]:
            self.call(*good.split())
            self.call(*bad.split(), status=2)
            self.assertEqual(self.read("r"), "")

    def test_nor_do_the_files_that_ttcheck_names_itself(self):
        self.write({"a.check": CHECK, "b.check": CHECK})
        for words in "-c missing a.check", "--bogus a.check", "a.check missing.check":
            self.call("ttcheck")
            self.call("ttcheck", *words.split(), status=2)
            for name in "TEST-a.xml", "a.checklog", "tfel-check.log":
                self.assertEqual(self.read(name), "")
            self.assertIn('name="Exec-1"', self.read("TEST-b.xml"))

    def test_a_shard_that_failed_to_start_is_not_merged_from_its_earlier_run(self):
        self.write({"a.check": CHECK})
        self.call("ttrun", "--run-dir", "../one")
        self.write({"ttkit.ini": "[run]\njobs = many\n"})
        self.call("ttrun", "--run-dir", "../one", status=2)
        self.write({"ttkit.ini": ""})
        self.assertIn("'many' is not a whole number",
                      self.call("ttrun", "--merge", "../one", status=2).stderr)

    def test_help_and_listing_leave_reports_alone(self):
        self.write({"a.check": CHECK, "ttkit.ini": "[run]\njunit = r.xml\n"})
        self.call("ttrun")
        self.call("ttrun", "--list")
        self.call("ttrun", "--junit", "r.xml", "--help")
        self.assertIn('tests="1"', self.read("r.xml"))

    def test_a_full_disk_is_named(self):
        self.write({"a.check": CHECK})
        for option in REPORTS:
            self.assertEqual(self.call("ttrun", option, "/dev/full", status=2).stderr,
                             "ttrun: /dev/full: cannot write: No space left on device\n")
