"""Listing and approving the changes of a run."""

import os
import re
import shutil
import signal
import subprocess
import time
import unittest

from approval import ApprovalTest
from harness import SOURCE

TWO_CHANGES = ("a\npid 1\nk\nb\n", "A\npid 2\nk\nB\n")


class Listing(ApprovalTest):
    def test_one_change_in_300_tests_is_shown_and_approved_once(self):
        names = [f"t{index:03}" for index in range(300)]
        self.failing_suite({name: (f"v one\npid 1\n{name} 1.000\n", f"v two\npid 2\n{name} 1.001\n")
                            for name in names})
        listing = self.approve(status=1).stdout
        self.assertEqual(listing.count("+v two"), 1)
        self.assertIn("stdout differs in 300 tests: app:t000, app:t001, app:t002, app:t003 "
                      "and 296 more\n", listing)
        self.assertIn("app:t299", self.approve("--verbose", status=1).stdout)
        self.assertEqual(self.read("t007/stdout.app"), "v one\npid 1\nt007 1.000\n")
        self.assertEqual(self.approve("--change", self.change_ids()[0][:6]).stdout,
                         "approved 300 files\n")
        self.assertEqual(self.standards(*names), [f"v two\npid 1\n{n} 1.000\n" for n in names])
        self.assertEqual(self.approve().stdout, "nothing to approve\n")
        self.ttrun()

    def test_hunks_that_differ_in_numbers_are_listed_together_with_the_worst(self):
        self.failing_suite({"a": ("e 1.0\n", "e 1.1\n"), "b": ("e 20.0\n", "e 23.0\n"),
                            "c": ("e 3.0\n", "e 3.2\n")})
        listing = self.approve(status=1).stdout
        self.assertIn("the worst is:\ne at line 1: 20.0 → 23.0 (error 3, limit 0.01)\n", listing)
        worst = re.search(r"^  (\w+) in app:b: e at line 1: 20.0 → 23.0$", listing, re.MULTILINE)
        [family] = self.change_ids()
        self.approve("--change", worst[1])
        self.assertEqual(self.standards("a", "b"), ["e 1.0\n", "e 23.0\n"])
        self.approve("--change", family)
        self.assertEqual(self.standards("a", "c"), ["e 1.1\n", "e 3.2\n"])

    def test_a_long_change_is_cut_and_control_characters_stay_text(self):
        self.failing_suite({"a": (None, "\x1b[2J\n" + "line\n" * 100)})
        listing = self.approve(status=1).stdout
        self.assertIn("stdout is new in 1 test: app:a\n+\\x1b[2J\n", listing)
        self.assertIn("+line\n[60 more lines not shown]\n+line\n", listing)

    def test_a_dry_run_shows_the_edit_and_makes_none(self):
        self.failing_suite({"a": TWO_CHANGES})
        self.assertIn("-a\n+A\n pid 1\n k\n-b\n+B\nwould have edited a/stdout.app\n",
                      self.approve("--dry-run").stdout)
        self.assertEqual(self.standards("a"), [TWO_CHANGES[0]])


class Choosing(ApprovalTest):
    def test_tests_are_named_by_id_by_path_or_by_folder(self):
        self.failing_suite({name: ("old\n", "new\n") for name in ("a", "ab", "b", "c")})
        self.assertNotIn("app:a", self.approve("--list", "b", status=1).stdout)
        self.approve("app:a")
        self.approve("b", cwd="a")
        self.approve(self.folder / "c", cwd="..")
        self.assertEqual(self.standards("a", "ab", "b", "c"), ["new\n", "old\n", "new\n", "new\n"])

    def test_a_wrong_name_or_id_approves_nothing(self):
        self.failing_suite({"first": ("old\n", "new\n")})
        self.assertIn("no test 'frist' has a result; did you mean 'first'?",
                      self.approve("first", "frist", status=2).stderr)
        self.assertIn("no change 'abcdef' is waiting",
                      self.approve("--change", self.change_ids()[0], "--change", "abcdef",
                                   status=2).stderr)
        self.assertEqual(self.standards("first"), ["old\n"])

    def test_the_latest_result_of_each_test_counts(self):
        self.failing_suite({"a": ("old\n", "first\n"), "b": ("old\n", "first\n")})
        self.write({"a/stdin.app": "second\n"})
        self.ttrun("a", status=1)
        self.approve("--all", cwd="..", env={"TEXTTEST_HOME": str(self.folder)})
        self.assertEqual(self.standards("a", "b"), ["second\n", "first\n"])

    def test_a_suite_that_never_ran_is_trouble(self):
        self.make_suite({"a": ("old\n", "new\n")})
        self.assertIn("run ttrun first", self.approve("--all", status=2).stderr)

    def test_a_removed_test_is_not_brought_back(self):
        self.failing_suite({"a": (None, "new\n"), "b": ("old\n", "new\n")})
        shutil.rmtree(self.folder / "a")
        shutil.rmtree(self.folder / "b")
        self.assertEqual(self.approve("--all").stderr, "")
        self.assertFalse((self.folder / "a").exists())

    def test_a_run_from_another_machine_is_approved_in_this_checkout(self):
        self.make_suite({"a": TWO_CHANGES, "b": (None, "new\n")}, root="ci")
        shutil.copytree(self.folder / "ci", self.folder / "mine")
        self.ttrun("--run-dir", self.home / "ci-runs", cwd="ci", status=1)
        shutil.move(self.home / "ci-runs", self.folder / "artifact")
        shutil.rmtree(self.folder / "ci")
        self.assertIn("give their root with -d",
                      self.approve("--run-dir", "artifact", "--all", status=2).stderr)
        self.approve("--run-dir", "../artifact", "--all", cwd="mine")
        self.assertEqual(self.standards("mine/a", "mine/b"), ["A\npid 1\nk\nB\n", "new\n"])


class Writing(ApprovalTest):
    def test_the_changes_of_one_file_are_approved_one_after_another(self):
        self.failing_suite({"a": TWO_CHANGES, "b": TWO_CHANGES})
        first, second = self.change_ids()
        self.approve("--change", second)
        self.assertEqual(self.standards("a"), ["a\npid 1\nk\nB\n"])
        self.assertEqual(self.change_ids(), [first])
        self.approve("--change", first)
        self.assertEqual(self.standards("a", "b"), ["A\npid 1\nk\nB\n"] * 2)

    def test_whole_stores_the_raw_output_but_never_for_a_part(self):
        self.failing_suite({"a": TWO_CHANGES})
        self.assertIn("would approve its other changes too",
                      self.approve("--whole", "--change", self.change_ids()[0], status=2).stderr)
        self.approve("--whole", "--all")
        self.assertEqual(self.standards("a"), [TWO_CHANGES[1]])

    def test_new_gone_and_binary_files(self):
        self.make_suite({"new": (None, "x\n"), "gone": ("", ""), "binary": ("", "")})
        self.write({"gone/exitcode.app": "3\n", "binary/data.app": "\0old",
                    "binary/options.app": "{CLEAR} -c 'cat >data.bin'",
                    "binary/stdin.app": "\0new\udcff"})
        self.ttrun(status=1)
        self.assertIn("exitcode is gone in 1 test: app:gone\n-3\n", self.approve(status=1).stdout)
        self.approve("--all")
        self.assertFalse((self.folder / "gone/exitcode.app").exists())
        self.assertEqual(self.read("binary/data.app"), "\0new\udcff")
        self.assertEqual(self.approve("--all").stdout, "nothing to approve\n")
        self.ttrun()

    def test_a_table_is_stored_whole_and_a_filtered_stem_filtered(self):
        self.make_suite({"a": ("a\n", "pid 1\nb\n"), "table": ("", "")},
                        config="[compare_format]\ndata:csv key=k\n[end]\n")
        self.write({"a/config.app": "save_filtered_file_stems:stdout\n",
                    "table/options.app": "{CLEAR} -c 'cat >data.bin'",
                    "table/data.app": "k,x\n1,5\n2,6\n", "table/stdin.app": "k,x\n2,7\n1,5\n"})
        self.ttrun(status=1)
        self.assertIn("data differs in 1 test: app:table\n", self.approve(status=1).stdout)
        self.approve("--all", "--whole")
        self.assertEqual(self.standards("a"), ["b\n"])
        self.assertEqual(self.read("table/data.app"), "k,x\n2,7\n1,5\n")

    def test_a_version_gets_files_of_its_own(self):
        self.make_suite({"a": TWO_CHANGES})
        self.write({"a/exitcode.app": "3\n"})
        self.ttrun("-v", "arm", status=1)
        for change in self.change_ids():
            self.approve("--change", change)
        self.assertEqual(self.standards("a"), [TWO_CHANGES[0]])
        self.assertEqual(self.read("a/stdout.app.arm"), "A\npid 1\nk\nB\n")
        self.assertIn("simulate missing file", self.read("a/exitcode.app.arm"))
        self.ttrun("-v", "arm")
        self.write({"a/options.app": "{CLEAR} -c 'cat; exit 4'"})
        self.ttrun("-v", "arm", status=1)
        self.approve("--all")
        self.assertEqual(self.read("a/exitcode.app.arm"), "4\n")

    def test_a_link_is_followed_and_the_mode_is_kept(self):
        self.make_suite({"a": (None, "pid 2\nnew\n"), "b": (None, "pid 3\nnew\n")})
        self.write({"shared": "old\n"})
        (self.folder / "shared").chmod(0o440)
        for name in "ab":
            (self.folder / name / "stdout.app").symlink_to("../shared")
        self.ttrun(status=1)
        self.approve("--all")
        self.assertEqual(self.read("shared"), "new\n")
        self.assertTrue((self.folder / "a/stdout.app").is_symlink())
        self.assertEqual((self.folder / "shared").stat().st_mode & 0o777, 0o440)

    def test_many_new_files_all_get_the_usual_mode(self):
        self.failing_suite({f"t{index}": (None, "new\n") for index in range(64)})
        self.call("sh", "-c", "umask 027; ttapprove --all")
        self.assertEqual([path.stat().st_mode & 0o777 for path in self.folder.glob("*/stdout.app")],
                         [0o640] * 64)

    def test_a_kill_leaves_each_standard_old_or_new(self):
        old, new = "old\n" + "line\n" * 4000, "new\n" + "line\n" * 4000
        names = [f"t{index:03}" for index in range(200)]
        self.failing_suite({name: (old, new) for name in names})
        with subprocess.Popen(["ttapprove", "--all"], cwd=self.folder, env=self.env,
                              stdout=subprocess.DEVNULL) as process:
            while process.poll() is None and self.standards("t000") == [old]:
                time.sleep(0.0002)
            process.send_signal(signal.SIGKILL)
        self.assertLessEqual(set(self.standards(*names)), {old, new})
        self.approve("--all")
        self.assertEqual(set(self.standards(*names)), {new})

    def test_a_rule_may_hold_a_line_break(self):
        self.write({"standard": "job a\nx\n", "actual": "x\njob b\n"})
        self.call("ttdiff", "-u", "^job|a\nb", "--approve", "standard", "actual")
        self.assertEqual(self.read("standard"), "job b\nx\n")


class Refusing(ApprovalTest):
    def test_a_standard_that_somebody_else_changed(self):
        self.failing_suite({"a": TWO_CHANGES, "b": TWO_CHANGES, "new": (None, "x\n")})
        first, second, _ = self.change_ids()
        self.approve("--change", first)
        self.write({"a/stdout.app": "A\npid 1\nk\nb\nmine\n", "new/stdout.app": "mine\n"})
        self.assertIn("a/stdout.app: has changed since the run; run app:a again",
                      self.approve("--change", second, status=2).stderr)
        self.approve("--all", status=2)
        self.assertEqual(self.standards("a", "b", "new"),
                         ["A\npid 1\nk\nb\nmine\n", "A\npid 1\nk\nB\n", "mine\n"])

    def test_a_standard_that_is_gone_since_the_run_is_not_made_again(self):
        self.make_suite({"a": ("old\n", "new\n")})
        self.ttrun(status=1)
        (self.folder / "a/stdout.app").unlink()
        self.assertIn("since the run; run app:a again", self.approve("--all", status=2).stderr)
        self.assertFalse((self.folder / "a/stdout.app").exists())

    def test_two_different_approvals_of_one_file(self):
        self.make_suite({"a": ("old\n", "one\n"), "b": (None, "two\n")})
        (self.folder / "b/stdout.app").symlink_to("../a/stdout.app")
        self.ttrun(status=1)
        self.assertIn("app:a and app:b would change it in different ways",
                      self.approve("--all", status=2).stderr)
        self.assertEqual(self.standards("a"), ["old\n"])

    def test_a_reference_outside_the_root_only_with_run_dir(self):
        self.write({"refs/out.txt": "old\n", "suite/ttkit.ini": "", "suite/w.yml": """\
applications:
- test_name: t
  command: echo new
  integration_tests:
  - test_outputs:
    - {file: stdout, validations: [{type: reference, file: ../refs/out.txt}]}
"""})
        self.ttrun("--run-dir", self.home / "run", cwd="suite", status=1)
        self.assertIn("is outside the root",
                      self.approve("--run-dir", self.home / "run", "--all", cwd="suite",
                                   status=2).stderr)
        self.assertEqual(self.read("refs/out.txt"), "old\n")
        self.approve("--all", cwd="suite")
        self.assertEqual(self.read("refs/out.txt"), "new\n")

    def test_a_timeout(self):
        self.make_suite({"a": ("good\n", "partial\n")})
        self.write({"a/options.app": "{CLEAR} -c 'cat; exec sleep 60'"})
        self.ttrun("--timeout", "0.3", status=1)
        self.assertIn("app:a: not approved: it was ended before it finished",
                      self.approve("--all", status=2).stderr)
        self.assertEqual(self.standards("a"), ["good\n"])

    def test_a_known_bug(self):
        self.make_suite({"a": ("good\n", "bug\n")})
        self.write({"a/knownbugs.app": "[one]\nsearch_file:stdout\nsearch_string:bug\n"
                                       "brief_description:known\n"})
        self.assertEqual(self.ttrun().results, {"app:a": "known"})
        self.assertIn("it failed as a known bug", self.approve("--all").stderr)
        self.approve("a", status=2)
        self.assertEqual(self.standards("a"), ["good\n"])

    @unittest.skipIf(os.geteuid() == 0 and not shutil.which("setpriv"), "setpriv is not installed")
    def test_a_read_only_folder(self):
        self.failing_suite({"a": ("old\n", "new\n"), "b": ("old\n", "new\n")})
        (self.folder / "a").chmod(0o555)
        self.addCleanup((self.folder / "a").chmod, 0o755)
        as_plain_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
        self.assertIn("a/stdout.app: cannot write: Permission denied",
                      self.call(*as_plain_user, "ttapprove", "--all", status=2).stderr)
        self.assertEqual(self.standards("a", "b"), ["old\n", "new\n"])

    def test_a_write_that_fails_half_way(self):
        self.failing_suite({"a": ("old\n", "line\n" * 1000)})
        self.assertIn("a/stdout.app: cannot write: File too large",
                      self.call("sh", "-c", "trap '' XFSZ; ulimit -f 1; ttapprove --all",
                                status=2).stderr)
        self.assertEqual(self.standards("a"), ["old\n"])
        self.assertEqual(list((self.folder / "a").glob(".*")), [])


@unittest.skipUnless(shutil.which("git"), "git is not installed")
class Patches(ApprovalTest):
    def files(self, root):
        return {str(path.relative_to(self.folder / root)): path.read_bytes()
                for path in (self.folder / root).rglob("*.app")}

    def test_git_applies_what_approving_would_write(self):
        binary = bytes(range(256)) * 3
        self.make_suite({"edit": TWO_CHANGES, "crlf": ("a\r\nb\r\n", "a\nc\n"),
                         "odd \"n\u00e9\"": ("a\n", "a"), "new file": (None, "x\n"),
                         "empty": (None, ""), "gone": ("", ""), "binary": ("", ""),
                         "new_binary": ("", "")}, root="repo/tests")
        self.write({"repo/tests/gone/exitcode.app": "3\n", "repo/tests/gone/data.app": "",
                    "repo/tests/binary/data.app": binary[::-1]})
        (self.folder / "repo/tests/gone/link.app").symlink_to("../edit/stdin.app")
        for name in ("binary", "new_binary"):
            self.write({f"repo/tests/{name}/options.app": "{CLEAR} -c 'cat >data.bin'",
                        f"repo/tests/{name}/stdin.app": binary})
        self.call("git", "init", "-q", "repo")
        before = self.files("repo")
        shutil.copytree(self.folder / "repo", self.folder / "clone", symlinks=True)
        self.ttrun(cwd="repo/tests", status=1)
        self.approve("--patch", self.folder / "patch", cwd="repo/tests")
        self.assertEqual(self.files("repo"), before)
        self.assertEqual(self.approve("--patch", "-", cwd="repo/tests").stdout, self.read("patch"))
        self.call("git", "apply", "../patch", cwd="clone")
        self.approve("--all", cwd="repo/tests")
        self.assertEqual(self.files("clone"), self.files("repo"))
        self.ttrun(cwd="clone/tests")


@unittest.skipUnless(shutil.which("cc"), "cc is not installed")
class Demo(ApprovalTest):
    def test_the_demo_goes_as_it_says_and_leaves_nothing(self):
        shown = self.call("sh", SOURCE / "data/demo/run", env={"TMPDIR": str(self.folder)}).stdout
        self.assertIn("stdout differs in 3 tests", shown)
        self.assertEqual(list(self.folder.iterdir()), [])
