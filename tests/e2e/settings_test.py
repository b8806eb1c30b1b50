"""ttrun's options and their defaults in ttkit.ini."""

from harness import ProgramTest

CHECKS = {"a.check": '@Command "false";\n', "b.check": '@Command "true";\n'}


class SettingsTest(ProgramTest):
    def test_the_command_line_turns_off_what_the_file_turns_on(self):
        self.write({**CHECKS, "ttkit.ini": "[run]\nfail_fast = yes\njobs = 1\njunit = r.xml\n"})
        self.assertEqual(self.ttrun("--no-fail-fast", "--no-junit", status=1).results,
                         {"a.check": "fail", "b.check": "pass"})
        self.assertFalse((self.folder / "r.xml").exists())
        self.assertEqual(self.ttrun(status=1).results, {"a.check": "fail", "b.check": "skip"})
        self.assertIn('failures="1"', self.read("r.xml"))

    def test_a_rerun_leaves_out_reports_however_they_were_spelt(self):
        self.write(CHECKS)
        shown = self.call("ttrun", "--jun", "all.xml", "--ht=all.html", "-j2", "--retries", "1",
                          status=1).stdout
        self.assertIn("rerun: ttrun --retries 1 --id a.check\n", shown)

    def test_two_modes_exclude_each_other(self):
        self.assertEqual(self.call("ttrun", "--list", "--audit", status=2).stderr.splitlines()[0],
                         "ttrun: --list and --audit exclude each other")
