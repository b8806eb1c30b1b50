"""ttdiff with a program in front of it: pipes, --run, hints and approval."""

import json

from harness import ProgramTest

CONFIG = """\
[run_dependent_text]
stdout:^Elapsed
stdout:^banner{LINES 2}
stdout:{LINE 1}
[relative_float_tolerance]
stdout:1e-6
"""
STORED = "host a\nElapsed 1 s\nenergy 1.0000000\nsteps 12\nend\n"
RERUN = "host b\nElapsed 2 s\nenergy 1.0000001\nsteps 12\nend\n"
CHANGED = RERUN.replace("12", "13")


class PipelineTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write({"config.app": CONFIG, "stdout.app": STORED, "output": RERUN,
                    "solver": '#!/bin/sh\ncat output\neval "$1"\n'})

    def shell(self, command, status=0):
        return self.call("bash", "-o", "pipefail", "-c", command, status=status)


class Forms(PipelineTest):
    def test_each_form_passes_a_rerun_and_catches_a_change(self):
        self.write({"expected.txt": "energy 1.0000000\nsteps 12\nend\n"})
        for command in (
                "ttdiff -c config.app stdout.app output",
                "ttdiff -c config.app stdout.app <(./solver)",
                "ttdiff -c config.app stdout.app --run ./solver",
                "./solver | ttdiff -c config.app --filter=both stdout.app -",
                "./solver | ttfilter -e ^Elapsed -e ^host | ttdiff -r 1e-6 expected.txt",
                "./solver | ttfilter -c config.app | ttdiff -c config.app stdout.app"):
            with self.subTest(command):
                self.write({"output": RERUN})
                done = self.shell(command)
                self.assertEqual(done.stdout + done.stderr, "")
                self.write({"output": CHANGED})
                self.assertIn(" energy 1.0000000\n-steps 12\n+steps 13\n",
                              self.shell(command, status=1).stdout)

    def test_unordered_lines_come_through_a_pipe_within_tolerance(self):
        self.write({"stdout.app": "w 1.00 b\nw 1.01 a\n", "output": "w 1.01 b\nw 1.00 a\n"})
        self.shell("./solver | ttfilter -u ^w | ttdiff -u ^w -a 0.02 stdout.app")
        self.shell("./solver | ttfilter -u ^w | ttdiff -u ^w -a 0.001 stdout.app", status=1)

    def test_a_command_that_fails_is_a_failure_whatever_it_printed(self):
        for ending, cause in (("exit 3", "exited with status 3"), ("kill -9 $$", "SIGKILL")):
            done = self.call("ttdiff", "-c", "config.app", "--json", "out.json", "stdout.app",
                             "--run", "./solver", ending, status=1)
            self.assertIn(cause, done.stderr)
            self.assertFalse(json.loads(self.read("out.json"))["same"])

    def test_the_expected_status(self):
        command = "ttdiff -c config.app --status 3 stdout.app --run ./solver"
        self.shell(f"{command} 'exit 3'")
        self.assertIn("--status asks for 3", self.shell(command, status=1).stderr)

    def test_the_command_keeps_its_options_input_and_errors(self):
        self.write({"expected": "in\nagain\n"})
        done = self.call("ttdiff", "expected", "--run", "sh", "-c",
                         "cat; echo again >/dev/stdout; echo aside >&2", stdin="in\n")
        self.assertEqual(done.stderr, "aside\n")

    def test_a_command_may_not_change_the_standard(self):
        for option, script in (("", "echo new | tee s"), ("", "echo new >t; mv t s; cat s"),
                               ("", "rm s"), ("--approve", "echo new | tee s")):
            done = self.shell(f"echo old >s; ttdiff {option} s --run sh -c '{script}'", status=2)
            self.assertIn("s: the standard changed while sh ran", done.stderr)
        self.shell("ttdiff --approve fresh --run sh -c 'echo new | tee fresh'", status=2)

    def test_a_mistake_is_found_before_the_command_runs(self):
        for words in ("-a wide stdout.app", "-e 'x{LINES many}' stdout.app", "lost"):
            self.shell(f"ttdiff {words} --run touch ran", status=2)
            self.assertFalse((self.folder / "ran").exists())


class Hints(PipelineTest):
    def follow_hint(self, source, command, sides):
        hint = self.shell(f"{source} {command}", status=1).stderr.splitlines()
        self.assertIn(f"ttdiff: stem 'stdout': {sides}", hint)
        self.assertIn("hint", hint[-2])
        self.shell(f"{source} {hint[-1]}")

    def test_raw_text_in_a_pipe(self):
        self.follow_hint("./solver |", "ttdiff -c config.app stdout.app",
                         "only the standard was filtered")

    def test_filtered_text_in_a_file(self):
        self.shell("ttfilter -c config.app -s stdout output > 'my result'")
        self.follow_hint("", "ttdiff --filter both -c config.app stdout.app 'my result'",
                         "both sides were filtered")

    def test_a_real_change_gets_no_hint(self):
        self.write({"output": CHANGED})
        self.assertNotIn("hint", self.shell("ttdiff -c config.app stdout.app output", 1).stderr)


class IdleRules(PipelineTest):
    def test_a_typed_rule_that_decides_nothing_is_named(self):
        self.write({"old/s": "step 10 1.0\n", "new/s": "step 11 1.0\n"})
        for options, said in (("-t '^stpe{WORD 2}{EXACT}'", "-t:1"),
                              ("-q -t '^step{WORD 1}{EXACT}'", "-t:1"),
                              ("-t '{REL 1}' -t '^step{EXACT}'", "-t:2")):
            for sides in ("old/s new/s", "old new"):
                self.assertRegex(self.shell(f"ttdiff -r 0.2 {options} {sides}").stderr,
                                 f"^ttdiff: {said}: warning: .* decides no number of the standard")

    def test_a_rule_that_is_always_in_doubt_is_named(self):
        self.write({"s": "wall time e\n1 2\n"})
        self.assertIn("in doubt", self.shell("ttdiff -t '{COLUMN e}{ABS 1}' s s").stderr)

    def test_rules_that_apply_somewhere_are_not_named(self):
        self.write({"old/a": "x 1\n", "old/s": "n e\nr1 2\nend\n",
                    "config": "[tolerance_rules]\na:^x{EXACT}\n"})
        for words in ("-c config -t '^r{ABS 1}' old old", "-u ^r -t '{LINE 4}{ABS 1}' old/s old/s",
                      "-u ^r -t '{COLUMN e}{ABS 1}' old/s old/s"):
            self.assertEqual(self.shell(f"ttdiff {words}").stderr, "")


class Approval(PipelineTest):
    def assert_refused(self, command, cause, status=2):
        before = self.read("stdout.app")
        done = self.shell(command, status=status)
        self.assertIn(cause, done.stderr)
        self.assertEqual(self.read("stdout.app"), before)
        return done

    def test_only_the_change_is_stored(self):
        self.write({"output": CHANGED})
        done = self.shell("ttdiff -c config.app --approve stdout.app --run ./solver")
        self.assertIn("+steps 13\n", done.stdout)
        self.assertEqual(self.read("stdout.app"), STORED.replace("12", "13"))
        self.shell("ttdiff -c config.app stdout.app --run ./solver")

    def test_an_output_that_agrees_is_stored_only_if_whole(self):
        self.shell("ttdiff -c config.app --approve stdout.app --run ./solver")
        self.assertEqual(self.read("stdout.app"), STORED)
        self.shell("ttdiff -c config.app --approve --whole stdout.app --run ./solver")
        self.assertEqual(self.read("stdout.app"), RERUN)

    def test_a_pipe_creates_and_edits_a_filtered_standard(self):
        command = "./solver | ttfilter -e ^Elapsed -e ^host | ttdiff -r 1e-6 --approve expected"
        self.assertIn("created expected", self.shell(command).stderr)
        self.write({"output": STORED.replace("12", "13")})
        self.shell(command)
        self.assertEqual(self.read("expected"), "energy 1.0000001\nsteps 13\nend\n")

    def test_the_output_of_a_failed_command_is_not_approved(self):
        self.write({"output": CHANGED})
        self.assert_refused("ttdiff --approve stdout.app --run ./solver 'exit 1'",
                            "nothing was approved", status=1)
        self.shell("ttdiff --approve fresh --run ./solver 'exit 1'", status=1)
        self.assertFalse((self.folder / "fresh").exists())

    def test_empty_input_needs_force(self):
        self.assert_refused("true | ttdiff --approve stdout.app", "standard input is empty")
        self.shell("true | ttdiff --approve fresh", status=2)
        self.assertFalse((self.folder / "fresh").exists())
        self.shell("true | ttdiff --approve --force stdout.app")
        self.assertEqual(self.read("stdout.app"), "")

    def test_a_pipe_is_guarded_under_any_name(self):
        for source, cause in (("false", "is empty"), ("head -3 stdout.app", "is only the start")):
            for command in (f"ttdiff --approve stdout.app <({source})",
                            f"{source} | ttdiff --approve stdout.app /dev/stdin",
                            f"rm -f p; mkfifo p; {source} >p & ttdiff --approve stdout.app p"):
                self.assert_refused(command, cause)
        self.shell("ttdiff --approve stdout.app <(cat output)")
        self.assertEqual(self.read("stdout.app"), RERUN)
        self.shell(": >empty; ttdiff --approve stdout.app empty")
        self.assertEqual(self.read("stdout.app"), "")

    def test_input_that_is_cut_short_needs_force(self):
        for source, options in (("head -3 stdout.app", ""), ("head -c -1 stdout.app", ""),
                                ("head -c 25 stdout.app", "--whole"),
                                ("head -3 output", "-c config.app --filter=both"),
                                ("head -c -6 output", "-c config.app --filter=both"),
                                ("head -4 output | ttfilter -c config.app", "-c config.app"),
                                ("head -3 stdout.app", "-u ^host --filter=both")):
            with self.subTest(source):
                self.assert_refused(f"{source} | ttdiff {options} --approve stdout.app",
                                    "only the start of stdout.app")
        self.shell("head -3 output | ttdiff --approve --force stdout.app")
        self.assertEqual(self.read("stdout.app"), "host b\nElapsed 2 s\nenergy 1.0000001\n")

    def test_noisy_input_that_is_cut_in_its_last_line_needs_force(self):
        self.write({"table": "a 1.0\nb 2.5123\n"})
        done = self.call("ttdiff", "-r", "1e-3", "--approve", "table", stdin="a 1.00001\nb 2.",
                         status=2)
        self.assertIn("only the start of table", done.stderr)
        self.assertEqual(self.read("table"), "a 1.0\nb 2.5123\n")

    def test_an_output_that_lacks_a_column_is_blamed_for_it(self):
        self.write({"stdout.app": "step e\n1 1.0\n", "output": "step E\n1 1.0\n"})
        self.assert_refused("ttdiff --approve -t '{COLUMN e}{REL 1e-3}' stdout.app output",
                            "stdout.app: not approved: the new output does not suit the rules")

    def test_a_line_dropped_from_the_middle_is_an_ordinary_change(self):
        self.shell("grep -v steps stdout.app | ttdiff --approve stdout.app")
        self.assertEqual(self.read("stdout.app"), STORED.replace("steps 12\n", ""))

    def test_text_that_the_rules_would_change_again_is_refused_with_the_way_out(self):
        self.write({"output": CHANGED})
        done = self.assert_refused(
            "./solver | ttfilter -c config.app | "
            "ttdiff -c config.app --approve --force stdout.app -",
            "the rules would change it again")
        self.shell(done.stderr.splitlines()[-1].replace("PROGRAM...", "./solver"))
        self.assertEqual(self.read("stdout.app"), STORED.replace("12", "13"))
