"""ttrun --recheck and ttrun --approve, in every test format."""

from approval import ApprovalTest
from harness import ProgramTest
from three_formats import PROGRAM, CheckPair, PairTest, PlainPair, TextTestPair, WorkflowPair, table


class EveryFormat:
    def recheck(self, status):
        starts = self.read("starts")
        done = self.ttrun("--recheck", status=status)
        self.assertEqual(self.read("starts"), starts)
        return done

    def test_kept_outputs_are_judged_by_todays_tolerance_and_standards(self):
        self.make_pair(1.5, 3.0)
        self.ttrun(status=1)
        self.define(0.6)
        self.write({"a.in": table(9.0), "a.res": table(9.0)})
        self.assertEqual(self.recheck(1).results, {self.ids["a"]: "pass", self.ids["b"]: "fail"})
        self.write({self.standards["b"]: table(2.9)})
        self.recheck(0)
        self.define(0.2)
        self.assertEqual(self.recheck(1).results, {self.ids["a"]: "fail", self.ids["b"]: "pass"})

    def test_a_pass_with_nothing_kept_holds_until_it_could_be_judged_more_strictly(self):
        self.make_pair(1.005, 1.0)
        self.ttrun()
        self.assertIn("2 tests had no kept output; no standard has changed and no rule is "
                      "stricter, so no new run is needed\n", self.recheck(0).stdout)
        self.write({self.standards["b"]: table(2.0)})
        done = self.recheck(2)
        self.assertIn("2 tests had no kept output; 1 must be run again\n", done.stdout)
        self.assertEqual(done.stderr, f"ttrun: {self.ids['b']}: nothing was kept, and its "
                         "standards have changed\n")
        self.write({self.standards["b"]: table(1.0)})
        self.recheck(0)
        self.define(0.001)
        self.assertIn("; 2 must be run again", self.recheck(2).stdout)

    def test_a_failure_shows_the_commands_of_its_run_once(self):
        def commands(done):
            return sorted(line for line in done.stdout.splitlines() if " command: " in line)
        self.make_pair(1.5, 1.0)
        shown = commands(self.ttrun(status=1))
        self.assertTrue(shown)
        self.assertEqual(commands(self.recheck(1)), shown)

    def test_a_wider_tolerance_leaves_a_pass_with_nothing_kept(self):
        self.make_pair(1.5, 1.0)
        self.ttrun(status=1)
        self.define(0.6)
        self.assertEqual(self.recheck(0).results, {self.ids["a"]: "pass"})

    def test_a_test_that_never_ran_is_trouble(self):
        self.make_pair(1.0, 1.0)
        self.ttrun("--id", self.ids["a"])
        self.assertEqual(self.recheck(2).stderr,
                         f"ttrun: {self.ids['b']}: nothing was kept, and it has not run\n")

    def test_a_crash_or_a_timeout_never_passes(self):
        for ending in ("ulimit -c 0; kill -SEGV $$", "exec sleep 60"):
            with self.subTest(ending=ending):
                self.make_pair(1.5, 1.5)
                self.write({"prog": PROGRAM + ending})
                self.ttrun("--timeout", "0.5" if "sleep" in ending else "60", status=1)
                self.define(100)
                self.assertEqual(set(self.recheck(1).results.values()), {"fail"})

    def test_a_run_approves_itself_and_that_is_undone(self):
        self.make_pair(2.0, 3.0)
        self.ttrun(status=1)
        self.assertIn(self.standards["a"], self.ttrun("--id", self.ids["a"], "--approve").stdout)
        self.assertEqual(self.stored(), [2.0, 1.0])
        self.approve("--undo")
        self.assertEqual(self.stored(), [1.0, 1.0])

    def test_a_run_does_not_approve_its_crash(self):
        self.make_pair(2.0, 3.0)
        self.write({"prog": PROGRAM + "ulimit -c 0; kill -SEGV $$"})
        self.ttrun("--approve", status=1)
        self.assertEqual(self.stored(), [1.0, 1.0])


class InTextTest(EveryFormat, TextTestPair, PairTest):
    pass


class InWorkflows(EveryFormat, WorkflowPair, PairTest):
    pass


class InPlainSuites(EveryFormat, PlainPair, PairTest):
    pass


class InCheckFiles(EveryFormat, CheckPair, PairTest):
    pass


class Strictness(ApprovalTest):
    def test_which_changes_of_the_rules_leave_a_pass_alone(self):
        before = "[tolerance_rules]\nstdout:^e{ABS 0.1}\n"
        self.make_suite({"a": ("e 1.0\nf 2.0\n",) * 2}, config=before)
        self.ttrun()
        for config, status in (("\n\n" + before, 0), (before.replace("0.1", "0.2"), 0),
                               (before.replace("0.1", "0.05"), 2), ("", 2),
                               (before + "stdout:^f{ABS 1}\n", 0),
                               (before + "stdout:^f{ABS 0.001}\n", 2),
                               (before + "[run_dependent_text]\nstdout:^time\n", 0),
                               (before + "[run_dependent_text]\nstdout:{CLEAR LIST}\n", 2),
                               (before + "[exact_integers]\nstdout:yes\n", 2),
                               (before + "[collate_file]\nlog:run.log\n", 2)):
            with self.subTest(config=config):
                self.make_suite({"a": ("e 1.0\nf 2.0\n",) * 2}, config=config)
                self.ttrun("--recheck", status=status)

    def test_many_rechecks_do_not_push_the_run_out_of_the_history(self):
        self.make_suite({"a": ("1\n", "1\n")})
        self.ttrun()
        for _ in range(13):
            self.ttrun("--recheck")
        self.assertEqual(len(list((self.home / "runs").iterdir())), 11)

    def test_a_wrapped_run_is_not_approved(self):
        self.make_suite({"a": ("1\n", "2\n")})
        self.assertIn("under --wrap is never approved",
                      self.ttrun("--approve", "--wrap", "env", status=2).stderr)

    def test_a_recheck_does_not_become_the_latest_result(self):
        self.failing_suite({"a": ("1.0\n", "1.5\n")})
        config = self.read("config.app")
        self.write({"config.app": config.replace("0.01", "1")})
        self.ttrun("--recheck")
        self.write({"config.app": config})
        self.approve("--all")
        self.assertEqual(self.standards("a"), ["1.5\n"])


class CaseLists(ProgramTest):
    def test_a_kept_answer_is_judged_by_todays_list(self):
        def expect(value):
            self.write({"modellist.json": f'[{{"name": "m", "values": {{"x": {value}}}}}]'})

        self.write({"ttkit.ini": "[target.sh]\nsuffixes = .sh\ncommand = sh {files}\n",
                    "m.sh": "echo 'x = 2'"})
        expect(1)
        self.ttrun("--target", "sh", status=1)
        self.write({"m.sh": "exit 3"})
        expect(2)
        self.assertEqual(self.ttrun("--target", "sh", "--recheck").results, {"m@sh": "pass"})
