"""A test that is named, or that cannot be loaded, is never passed over."""

from harness import ProgramTest

WORKFLOW = """\
applications:
- test_name: static
  matrix: {job: [beam, plate]}
  command: echo ${job}
- test_name: modal
  matrix: {job: [beam, plate]}
  command: "false ${job}"
  timout: 5
"""
SUITE = {"config.app": "executable:/bin/echo\nfilename_convention_scheme:standard\n",
         "testsuite.app": "one\ntwo\n",
         **{f"{test}/{stem}.app": text for test in ("one", "two", "unlisted")
            for stem, text in (("stdout", "\n"), ("stderr", ""))}}


class NamedTestsTest(ProgramTest):
    def test_what_cannot_be_loaded_is_reported_whatever_the_selection(self):
        self.write({"t.yml": WORKFLOW})
        for words in ["--failed"], ["-k", "nothing"]:
            self.assertEqual(self.ttrun(*words, status=2).results, {"modal": "broken"})
        done = self.ttrun("-k", "beam", status=2)
        self.assertEqual(sorted(done.results.values()), ["broken", "pass"])
        self.assertIn("did you mean 'timeout'?", done.stdout)
        self.assertEqual(list(self.ttrun("-k", "beam", "--only-chosen").results.values()), ["pass"])
        self.assertIn("unless it is one that cannot be loaded: ",
                      self.ttrun("--id", "modal[beam]", status=2).stderr)

    def test_each_path_must_hold_a_test(self):
        self.write({**SUITE, "notes.txt": "x\n"})
        self.assertEqual(self.ttrun("one", "two").results, {"app:one": "pass", "app:two": "pass"})
        for path in "unlisted", "notes.txt":
            done = self.ttrun("one", path, status=2)
            self.assertEqual(done.results["app:one"], "pass")
            self.assertIn(f"ttrun: {path}: found no test there\n", done.stderr)

    def test_no_option_silently_undoes_another(self):
        self.write(SUITE)
        for words, complaint in [
                ("-k one -k two", "-k can be given only once"),
                ("--id app:one --id app:two -k one", "-k leaves out 'app:two', which was named"),
                ("--id app:on", "no test has the id 'app:on'; did you mean 'app:one'?")]:
            self.assertEqual(self.call("ttrun", *words.split(), status=2).stderr.splitlines()[0],
                             f"ttrun: {complaint}")

    def test_each_id_that_is_listed_can_be_run_from_any_folder(self):
        self.write({**SUITE, "ttkit.ini": "[run]\ntargets = t\n[target.t]\ncommand = true\n",
                    "t.yml": WORKFLOW[:WORKFLOW.index("- test_name: modal")],
                    "x/a.check": '@Command "true";\n', "m/modellist.json": '[{"name": "m"}]',
                    "m/m.mod": "", "elsewhere/file": ""})
        ids = self.call("ttrun", "--list").stdout.splitlines()
        self.assertEqual(ids, ["app:one", "app:two", "x/a.check", "static[job=beam]",
                               "static[job=plate]", "m/m@t"])
        for name in ids:
            for folder in ".", "elsewhere":
                self.assertEqual(list(self.ttrun(name, cwd=folder, status=None).results), [name])

    def test_ids_and_paths_add_up(self):
        self.write({**SUITE, "static/file": "",
                    "t.yml": 'applications:\n- {test_name: static, command: "false"}\n'})
        self.assertEqual(self.call("ttrun", "--list", "one", "app:two").stdout,
                         "app:one\napp:two\n")
        self.assertEqual(self.call("ttrun", "--list", "one", "static").stdout, "app:one\nstatic\n")
        self.assertEqual(self.call("ttrun", "one", "app:tow", status=2).stderr,
                         "ttrun: app:tow: no such file or folder, and no test has that id; "
                         "did you mean 'app:two'?\n")
        self.write({"two/stdout.app": "other\n"})
        self.assertIn("rerun: ttrun --id app:two\n",
                      self.call("ttrun", "app:one", "app:two", status=1).stdout)
