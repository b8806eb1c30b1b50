"""The value of a variable that a masking rule names is never stored or shown."""

import shutil

from harness import ProgramTest

TOKEN = "made-up-token-4711"
MASK = "$API_TOKEN{REPLACE <token>}"


class Secrets(ProgramTest):
    def make_suite(self, script, standard="login <token> rows 1\n", rules=(MASK,)):
        self.env["API_TOKEN"] = TOKEN
        self.write({"config.app": "executable:${TEXTTEST_ROOT}/prog\n"
                    "filename_convention_scheme:standard\n[run_dependent_text]\n"
                    + "".join(f"stdout:{rule}\n" for rule in rules),
                    "prog": f"#!/bin/sh\n{script}\n", "testsuite.app": "a\n",
                    "a/options.app": "--token $API_TOKEN", "a/stderr.app": ""})
        if standard is not None:
            self.write({"a/stdout.app": standard})

    def call(self, *command, **options):
        done = super().call(*command, **options)
        self.assertNotIn(TOKEN[:12], done.stdout + done.stderr, command)
        return done

    def assert_no_file_has_it(self, but=()):
        self.assertEqual([path.name for path in self.home.rglob("*")
                          if path.is_file() and TOKEN[:12].encode() in path.read_bytes()],
                         list(but))

    def run_with_reports(self, status=1):
        return self.ttrun("--stream", "--verbose", "--junit", "all.xml", "--html", "all.html",
                          status=status)

    def test_approval_stores_the_mask_even_without_the_variable(self):
        self.make_suite("echo login $API_TOKEN rows 2")
        self.run_with_reports()
        del self.env["API_TOKEN"]
        self.assertIn("+login <token> rows 2\n", self.call("ttapprove", status=1).stdout)
        self.call("ttapprove", "--patch", "fix.patch")
        self.call("ttapprove", "--all")
        self.assertEqual(self.read("a/stdout.app"), "login <token> rows 2\n")
        self.ttrun(env={"API_TOKEN": "another-token"})
        self.assert_no_file_has_it()

    def test_every_kind_of_rule_masks_a_new_standard(self):
        for rules, stored in (([MASK], "login <token> 2\nend\n"), (["$API_TOKEN"], "end\n"),
                              (["${API_TOKEN}{WORD 2}"], "login 2\nend\n"),
                              (["^login", MASK], "login <token> 2\nend\n"),
                              ([r"login [\w-]+{REPLACE in}", MASK], "in 2\nend\n")):
            for how in (["ttapprove", "--all"], ["ttapprove", "--all", "--whole"], ["ttrun", "-o"]):
                with self.subTest(rules=rules, how=how):
                    self.setUp()
                    self.make_suite("echo login $API_TOKEN 2; echo end", None, rules)
                    self.run_with_reports()
                    self.call(*how, status=None)
                    self.assertEqual(self.read("a/stdout.app"), stored)
                    self.ttrun()
                    self.assert_no_file_has_it()

    def test_an_output_with_no_such_rule_is_shown_masked_and_not_approved(self):
        self.make_suite("echo login $API_TOKEN rows 1; printf '%0185d%s\\n' 0 $API_TOKEN >&2")
        self.run_with_reports()
        self.assertEqual(self.call("ttapprove", "--all", status=2).stderr,
                         "ttapprove: app:a: stderr holds the value of $API_TOKEN, and would not "
                         "pass without it; add or mend a rule that masks it there, or keep it "
                         "out of the file if that is binary\n")
        self.write({"a/stderr.app": "0" * 185 + "<API_TOKEN>\n"})
        self.assertIn("stderr was kept without a secret that it held",
                      self.ttrun("--recheck", status=2).stdout)
        self.assert_no_file_has_it()

    def test_the_last_words_and_the_command_of_a_crash(self):
        self.make_suite("echo login $API_TOKEN; ulimit -c 0; kill -SEGV $$")
        self.assertIn("--token '<API_TOKEN>'", self.run_with_reports().stdout)
        self.assert_no_file_has_it()

    def test_a_rule_that_is_wrong(self):
        self.make_suite("true", rules=["$API_TOKEN{WORD none}"])
        self.run_with_reports(status=2)
        self.call("ttrun", "--audit", status=None)
        self.assert_no_file_has_it()

    def test_a_standard_that_has_it_already_gives_no_patch_and_no_copy(self):
        self.make_suite("echo login $API_TOKEN rows 2", f"login {TOKEN} rows 1\n")
        self.run_with_reports()
        self.call("ttrun", "--audit", status=None)
        self.call("ttapprove", "--dry-run")
        self.assertIn("holds the value of $API_TOKEN, which a patch would repeat",
                      self.call("ttapprove", "--patch", "fix.patch", status=2).stderr)
        self.assert_no_file_has_it(but=["stdout.app"])

    def test_learning(self):
        self.make_suite("echo login $API_TOKEN pid $$; echo $API_TOKEN $$ >&2")
        self.call("ttrun", "--learn", status=None)
        self.assert_no_file_has_it()

    def test_a_workflow_with_a_rules_file(self):
        self.env["API_TOKEN"] = TOKEN
        self.write({"ttkit.rules": f"[run_dependent_text]\nstdout:{MASK}\n",
                    "out.ref": "login <token> 1\n", "t.yml": """applications:
- test_name: t
  command: sh -c 'printenv API_TOKEN; printenv API_TOKEN >&2'
  integration_tests:
  - test_outputs:
    - {file: stdout, validations: [{type: reference, file: out.ref}]}
"""})
        self.run_with_reports()
        self.call("ttapprove", "--all")
        self.assertEqual(self.read("out.ref"), "<token>\n")
        self.assert_no_file_has_it()

    def test_another_tree(self):
        self.make_suite("echo login $API_TOKEN rows 1")
        shutil.copytree(self.folder, self.home / "old")
        self.write({"prog": "#!/bin/sh\necho login $API_TOKEN rows 2\n"})
        self.assertIn("+login <token> rows 2",
                      self.call("ttrun", "--against", "../old", status=1).stdout)
        self.assert_no_file_has_it()

    def test_ttdiff_and_ttfilter(self):
        self.make_suite("echo login $API_TOKEN rows 2")
        rules = ["--config", "config.app", "--stem", "stdout"]
        for standard in ("a/stdout.app", "new.txt"):
            self.call("ttdiff", *rules, "--approve", standard, "--run", "./prog")
            self.assertEqual(self.read(standard), "login <token> rows 2\n")
        unruled = ["--config", "config.app", "--stem", "log", "--json", "diff.json", "new.txt"]
        self.assertIn("+login <API_TOKEN> rows 2",
                      self.call("ttdiff", *unruled, "--run", "./prog", status=1).stdout)
        self.assertIn("holds the value of $API_TOKEN",
                      self.call("ttdiff", "--approve", *unruled, "--run", "./prog",
                                status=2).stderr)
        self.call("ttfilter", *rules, "--explain", stdin=f"login {TOKEN}\n")
        self.assert_no_file_has_it()
