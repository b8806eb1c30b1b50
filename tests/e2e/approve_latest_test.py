"""What is approved is what was reviewed, from the right run, in every test format."""

import glob
import os
import re
import signal
import subprocess

from approval import ApprovalTest
from three_formats import PROGRAM, CheckPair, PairTest, PlainPair, TextTestPair, WorkflowPair, table


class EveryFormat:
    def test_a_result_is_judged_again_under_todays_tolerance(self):
        self.make_pair(1.5, 3.0)
        self.ttrun(status=1)
        self.define(0.6)
        self.assertNotIn(self.ids["a"], self.approve(status=1).stdout)
        self.approve("--all")
        self.assertEqual(self.stored(), [1.0, 3.0])

    def test_an_earlier_result_has_its_age_and_is_left_if_the_program_has_changed(self):
        self.make_pair(2.0, 3.0)
        self.ttrun(status=1)
        self.write({"prog": PROGRAM + "# mended\n"})
        self.ttrun("--id", self.ids["a"], status=1)
        self.assertIn(f"{self.ids['b']} (ran under a minute ago)", self.approve(status=1).stdout)
        self.assertEqual(self.approve("--all", status=1).stderr,
                         f"ttapprove: {self.ids['b']}: not approved: it ran under a minute ago, "
                         "and its program has changed since; run it again, or name it\n")
        self.assertEqual(self.stored(), [2.0, 1.0])
        self.approve(self.ids["b"])
        self.assertEqual(self.stored(), [2.0, 3.0])

    def test_an_earlier_result_of_the_same_program_is_approved(self):
        self.make_pair(2.0, 3.0)
        self.ttrun(status=1)
        self.ttrun("--id", self.ids["a"], status=1)
        self.assertEqual(self.approve("--all").stderr, f"ttapprove: {self.ids['b']}: its result is "
                         "not from the latest run: it ran under a minute ago\n")
        self.assertEqual(self.stored(), [2.0, 3.0])

    def share_standard(self):
        link = self.folder / self.standards["b"]
        link.unlink()
        link.symlink_to(self.folder / self.standards["a"])

    def test_a_standard_that_another_test_needs_is_left(self):
        for chosen in ([], ["--id", self.ids["b"]]):
            with self.subTest(chosen=chosen):
                self.setUp()
                self.make_pair(1.0, 3.0)
                self.share_standard()
                self.ttrun(*chosen, status=1)
                self.assertIn(f"not approved: it is also the standard of {self.ids['a']}, which "
                              + ("may need it as it is" if chosen else "passed with it"),
                              self.approve("--all", status=2).stderr)
                self.assertEqual(self.stored(), [1.0, 1.0])
                self.approve("--all", "--force")
                self.assertEqual(self.stored(), [3.0, 3.0])

    def test_a_shared_standard_that_all_its_tests_change_is_approved(self):
        self.make_pair(3.0, 3.0)
        self.share_standard()
        self.ttrun(status=1)
        self.approve(self.ids["b"])
        self.ttrun()

    def test_an_output_that_was_edited_after_the_run_is_refused(self):
        self.make_pair(2.0, 1.0)
        self.ttrun(status=1)
        [kept] = [path for path in (self.home / "runs").rglob("*")
                  if path.is_file() and path.name != "a.in" and path.read_text() == table(2.0)]
        kept.write_text(table(7.0))
        self.assertRegex(self.approve("--all", status=2).stderr,
                         r"it is broken: \S+ has been changed or removed since the run")
        self.assertEqual(self.stored(), [1.0, 1.0])

    def test_the_newest_run_counts_whichever_folder_it_was_started_in(self):
        self.folder /= "tests"
        self.make_pair(2.0, 1.0)
        self.ttrun(status=1)
        self.write({"a.in": table(1.0)})
        self.call("ttrun", "--id", self.ids["a"], "-d", "tests", cwd="..")
        self.write({"b.in": table(4.0)})
        self.ttrun("--id", self.ids["b"], status=1)
        self.approve("--all", cwd="..")
        self.assertEqual(self.stored(), [1.0, 4.0])

    def test_a_merge_of_older_runs_hides_no_newer_failure(self):
        self.make_pair(1.0, 1.0)
        self.ttrun("--shard", "1/1", "--run-dir", self.home / "old")
        self.write({"a.in": table(2.0)})
        self.ttrun(status=1)
        self.ttrun("--merge", self.home / "old")
        self.assertEqual(self.ttrun("--failed", status=1).results, {self.ids["a"]: "fail"})

    def test_the_last_approval_is_undone_once(self):
        self.make_pair(2.0, 3.0)
        self.ttrun(status=1)
        self.approve(self.ids["a"])
        self.approve(self.ids["b"])
        self.assertEqual(self.approve("--undo").stdout,
                         f"restored {self.standards['b']}\ntook back the approval of 1 file\n")
        self.assertEqual(self.stored(), [2.0, 1.0])
        self.assertIn("there is no approval to undo", self.approve("--undo", status=2).stderr)
        self.approve("--all")
        self.assertEqual(self.stored(), [2.0, 3.0])


class InTextTest(EveryFormat, TextTestPair, PairTest):
    def test_a_run_from_the_folder_above_hides_an_older_one(self):
        self.folder /= "tests"
        self.make_pair(2.0, 1.0)
        self.ttrun(status=1)
        self.write({"a.in": table(5.0)})
        self.ttrun(cwd="..", status=1)
        self.approve("--all")
        self.assertEqual(self.stored(), [5.0, 1.0])

    def test_another_repository_below_is_left_alone(self):
        self.folder /= "project"
        self.make_pair(2.0, 1.0)
        self.write({".git/HEAD": ""})
        self.ttrun(status=1)
        self.assertIn("no test under this root has a result",
                      self.approve("--all", cwd="..", status=2).stderr)


class InWorkflows(EveryFormat, WorkflowPair, PairTest):
    def test_two_validations_of_one_reference_are_approved_together(self):
        self.write({"out.ref": "energy -15.5\npressure 30.3\n",
                    "now": "energy -15.6\npressure 35\n",
                    "t.yml": """applications:
- test_name: scf
  command: cat {root}/now
  integration_tests:
  - test_outputs:
    - file: stdout
      validations:
      - {type: reference, file: out.ref, absolute_tolerance: 1e-4, rules: ['^pressure']}
      - {type: reference, file: out.ref, absolute_tolerance: 0.9, rules: ['^energy']}
"""})
        self.ttrun(status=1)
        self.approve("--all")
        self.assertEqual(self.read("out.ref"), self.read("now"))


class InPlainSuites(EveryFormat, PlainPair, PairTest):
    pass


class InCheckFiles(EveryFormat, CheckPair, PairTest):
    def test_a_run_from_the_folder_above_hides_an_older_one_despite_its_other_id(self):
        self.folder /= "tests"
        self.make_pair(2.0, 1.0)
        self.ttrun(status=1)
        self.write({"a.in": table(1.0), "b.in": table(5.0)})
        self.ttrun(cwd="..", status=1)
        self.assertEqual(self.call("ttrun", "--failed", "--list").stdout, "b.check\n")
        self.approve("--all")
        self.assertEqual(self.stored(), [1.0, 5.0])


class Refusals(ApprovalTest):
    def test_a_crash_is_approved_only_by_name(self):
        self.make_suite({"a": ("ok\n", "")})
        self.write({"options.app": "-c 'ulimit -c 0; kill -SEGV $$$$'"})
        self.ttrun(status=1)
        for words in (["--all"], ["."]):
            self.assertEqual(self.approve(*words, status=2).stderr,
                             "ttapprove: app:a: not approved: its program crashed; "
                             "name the test to approve that\n")
        self.assertEqual(self.standards("a"), ["ok\n"])
        self.approve("a")
        self.ttrun()

    def test_a_test_that_has_left_the_suite_is_not_offered(self):
        self.failing_suite({"a": ("1\n", "1\n"), "b": ("1\n", "2\n")})
        self.write({"testsuite.app": "a\n"})
        self.assertEqual(self.approve("--all").stdout, "nothing to approve\n")

    def test_a_file_that_was_put_into_the_sandbox_is_not_approved(self):
        self.make_suite({"a": ("1\n", "2\n")})
        sandbox = re.search(r"sandbox: (.*)", self.ttrun(status=1).stdout)[1]
        self.write({f"{sandbox}/notes.app": "mine\n"})
        self.assertIn("notes is not among the outputs of the run",
                      self.approve("--all", status=2).stderr)

    def test_the_target_of_another_tests_link_is_not_deleted(self):
        self.make_suite({"a": ("", ""), "b": ("", "")})
        self.write({"a/res.app": "41.5\n", "b/options.app": "-c 'echo 41.5 > res.app'",
                    "options.app": "", "a/options.app": "-c true"})
        (self.folder / "b/res.app").symlink_to("../a/res.app")
        self.assertEqual(self.ttrun(status=1).results, {"app:a": "fail", "app:b": "pass"})
        self.assertIn("it is also the standard of app:b", self.approve("--all", status=2).stderr)
        self.ttrun("--id", "app:b")

    def test_settings_that_are_wrong_today_approve_nothing(self):
        self.failing_suite({"a": ("1\n", "2\n")})
        self.write({"config.app": self.read("config.app").replace("0.01", "much")})
        self.assertIn("app:a: not approved: it is broken: ", self.approve("--all", status=2).stderr)

    def test_a_patch_of_a_file_under_a_git_filter_is_for_patch(self):
        self.failing_suite({"a": ("1\n", "2\n")})
        self.call("git", "init", "-q")
        self.write({".gitattributes": "stdout.app filter=lfs\n"})
        self.assertIn(f"give it to 'patch -p1' in {self.folder}, since git keeps a/stdout.app "
                      "under a filter\n", self.approve("--patch", "fix.patch").stdout)


class AtOnce(ApprovalTest):
    def start(self, *arguments):
        return subprocess.Popen(["ttapprove", *arguments], cwd=self.folder, env=self.env,
                                stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))

    def test_of_two_approvals_none_is_lost_in_silence(self):
        names = [f"t{index}" for index in range(60)]
        self.failing_suite({name: ("old head\na\nb\nc\nold foot\n", "new head\na\nb\nc\nnew foot\n")
                            for name in names})
        programs = [self.start("--change", change) for change in self.change_ids()]
        for program in programs:
            program.wait()
        for program, line in zip(programs, ("new head", "new foot")):
            self.assertEqual(all(line in text for text in self.standards(*names)),
                             program.returncode == 0)
        self.approve("--all")
        self.ttrun()

    def test_an_interrupt_leaves_no_draft(self):
        self.failing_suite({f"t{index}": ("old\n", "new\n") for index in range(200)})
        drafts = f"{self.folder}/t*/.ttkit-*"
        program = self.start("--all")
        while program.poll() is None and not glob.glob(drafts):
            pass
        program.send_signal(signal.SIGINT)
        program.wait()
        self.assertEqual(glob.glob(drafts), [])


class Undoing(ApprovalTest):
    def test_created_and_deleted_files_come_back_as_they_were(self):
        self.make_suite({"a": (None, "new\n")})
        self.write({"a/gone.app": "#!old\n", "target": "linked\n"})
        (self.folder / "a/link.app").symlink_to("../target")
        self.ttrun(status=1)
        self.approve("--all")
        self.assertIn("would have removed a/stdout.app\n",
                      self.approve("--undo", "--dry-run").stdout)
        self.assertEqual(self.approve("--undo").stdout, "restored a/gone.app\nrestored a/link.app\n"
                         "removed a/stdout.app\ntook back the approval of 3 files\n")
        self.assertEqual(self.read("a/gone.app"), "#!old\n")
        self.assertTrue(os.access(self.folder / "a/gone.app", os.X_OK))
        self.assertEqual(os.readlink(self.folder / "a/link.app"), "../target")
        self.assertFalse((self.folder / "a/stdout.app").exists())

    def test_a_later_edit_is_not_lost(self):
        self.failing_suite({"a": ("1\n", "2\n"), "b": ("1\n", "2\n")})
        self.approve("--all")
        self.write({"a/stdout.app": "by hand\n"})
        self.assertIn("a/stdout.app: not restored: it has changed since it was approved",
                      self.approve("--undo", status=2).stderr)
        self.assertEqual(self.standards("a", "b"), ["by hand\n", "1\n"])
