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

    def test_letter_case_and_a_byte_order_mark_do_not_matter(self):
        self.write({**CHECKS, "ttkit.ini": "\ufeff[Run]\r\nFail-Fast = YES\r\nJOBS = 1\r\n"
                    "engine = Local\r\nformats = Check\r\n[CHECK]\r\nmixed = Sum"})
        self.assertEqual(self.ttrun(status=1).results["b.check"], "skip")
        self.assertEqual(self.ttrun("--No_Fail_Fast", "--COLOR=Never", "--engine", "LOCAL",
                                    status=1).results["b.check"], "pass")
        self.call("ttcheck", "--clean-up=False", "--Mixed=SUM", "b.check")

    def test_sections_serve_names_with_capitals(self):
        self.write({"ttkit.ini": "[validator.rowCount]\ncommand = false {file}\n"
                    "[marker.needsGPU]\nskip_if = true\n", "t.yml": """\
applications:
- test_name: t
  command: echo x
  integration_tests:
  - test_outputs:
    - {file: stdout, validations: [{type: rowCount}]}
- {test_name: u, command: "true", needsGPU: true}
"""})
        self.assertEqual(self.ttrun(status=1).results, {"t": "fail", "u": "skip"})

    def test_what_is_misspelt_is_refused_with_its_place(self):
        for text, complaint in [
                ("[run]\ntimout = 1\n", "2: [run] timout: unknown key; did you mean 'timeout'?"),
                ("[rnu]\n", "1: [rnu]: unknown section; did you mean 'run'?"),
                ("[slurm]\nmen = 1\n", "2: [slurm] men: unknown key; did you mean 'mem'?"),
                ("[run]\nengine = slum\n", "2: [run] engine: it is local or slurm, not 'slum'"),
                ("[run]\nfail_fast = no\nfail-fast = yes\n",
                 "3: [run] fail-fast: already set on line 2")]:
            self.write({**CHECKS, "ttkit.ini": text})
            self.assertEqual(self.call("ttrun", status=2).stderr,
                             f"ttrun: {self.folder}/ttkit.ini:{complaint}\n")

    def test_a_settings_file_in_other_letters_is_refused(self):
        self.write({**CHECKS, "TTKit.INI": "[run]\ntimeout = 1\n"})
        self.assertEqual(self.call("ttrun", status=2).stderr,
                         f"ttrun: {self.folder}/TTKit.INI: is not read; rename it to ttkit.ini\n")
