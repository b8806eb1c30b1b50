"""ttfilter's options, streams and bad input. The rules themselves are in conformance/."""

import os
import signal
import subprocess
import unittest

from harness import ProgramTest

CONFIG = "[run_dependent_text]\nstdout:^time\nlog*:pid{WORD 2}{REPLACE N}\n"
LARGE = "a line that stays\ntime goes\n" * 150_000


class OptionsTest(ProgramTest):
    def test_the_stem_comes_from_the_name(self):
        self.write({"config.app": CONFIG, "out/log2.app.v1": "time\npid 7\n"})
        done = self.call("ttfilter", "-c", "config.app", "out/log2.app.v1")
        self.assertEqual((done.stdout, done.stderr), ("time\npid N\n", ""))

    def test_standard_input_is_stdout(self):
        self.write({"config.app": CONFIG})
        for operands in ([], ["-"]):
            done = self.call("ttfilter", "-c", "config.app", *operands, stdin="time\npid 7\n")
            self.assertEqual(done.stdout, "pid 7\n")

    def test_a_default_stem_that_the_config_lacks_is_a_warning(self):
        self.write({"config.app": CONFIG, "result.txt": "time\n"})
        done = self.call("ttfilter", "-c", "config.app", "result.txt")
        self.assertEqual(done.stdout, "time\n")
        self.assertEqual(done.stderr, "ttfilter: warning: the config has nothing for the stem "
                                      "'result'; choose with --stem from: stdout, log*\n")
        self.assertEqual(self.call("ttfilter", "-c", "config.app", "-s", "x", "result.txt").stderr,
                         "")

    def test_typed_rules_follow_those_of_the_config(self):
        self.write({"config.app": CONFIG})
        done = self.call("ttfilter", "-e", "pid N", "-c", "config.app", "-s", "log",
                         stdin="pid 7\nend\n")
        self.assertEqual(done.stdout, "end\n")

    def test_line_ends_change_only_on_request(self):
        self.assertEqual(self.call("ttfilter", stdin="a\r\nb\r\0").stdout, "a\r\nb\r\0")
        self.assertEqual(self.call("ttfilter", "--normalize-eol", stdin="a\r\nb\r\0").stdout,
                         "a\nb\n\0")

    def test_a_blank_before_the_colon_is_no_part_of_the_stem(self):
        self.write({"config.app": "[run_dependent_text]\nstdout:a\nstdout : b\n"})
        done = self.call("ttfilter", "-c", "config.app", stdin="a\nb\nc b\n")
        self.assertEqual((done.stdout, done.stderr), ("b\n", ""))

    def test_an_empty_rule_hides_nothing(self):
        done = self.call("ttfilter", "-e", "", stdin="a\n")
        self.assertEqual(done.stdout, "a\n")
        self.assertIn("-e:1: warning: an empty rule is skipped", done.stderr)

    def test_explain_names_rules_and_their_places(self):
        self.write({"config.app": CONFIG})
        done = self.call("ttfilter", "--explain", "-c", "config.app", "-e", "x+{REPLACE y}",
                         "-e", "never", "-u", "^w", stdin="time 3\r\nwx\n\x1b[2J")
        self.assertEqual(done.stdout, "1 - time 3\n"
                                      "    dropped by config.app:2: ^time\n"
                                      "2 > wx\n"
                                      "    rewritten by -e:1: x+{REPLACE y}\n"
                                      "  = wy\n"
                                      "    collected by -u:1: ^w\n"
                                      "3   \\x1b[2J\n"
                                      "unused: -e:2: never\n")


class StreamTest(ProgramTest):
    def start(self, *arguments, **streams):
        return subprocess.Popen(["ttfilter", *arguments], cwd=self.folder, env=self.env,
                                stdout=subprocess.PIPE, stderr=subprocess.PIPE, **streams)

    def test_a_large_file_and_a_large_pipe_agree(self):
        self.write({"input": LARGE})
        for rule in ("^time", "stays{->]}goes"):
            for done in (self.call("ttfilter", "-e", rule, "input"),
                         self.call("ttfilter", "-e", rule, stdin=LARGE)):
                self.assertTrue(done.stdout == "a line that stays\n" * 150_000, rule)

    def test_lines_of_a_pipe_come_out_before_it_ends(self):
        with self.start("-e", "time", stdin=subprocess.PIPE) as child:
            child.stdin.write(b"time\nfirst\n")
            child.stdin.flush()
            self.assertEqual(child.stdout.readline(), b"first\n")

    def test_a_closed_pipe_is_not_success(self):
        self.write({"input": LARGE})
        for is_default, status in ((True, -signal.SIGPIPE), (False, 2)):
            with self.start("-e", "time", "input", restore_signals=is_default) as child:
                child.stdout.close()
                errors = child.stderr.read().decode()
            self.assertEqual(child.returncode, status)
            self.assertEqual(errors, "" if is_default else
                             "ttfilter: standard output: cannot write: Broken pipe\n")


class BadInputTest(ProgramTest):
    def trouble(self, *command, **options):
        return self.call(*command, status=2, **options).stderr

    def test_a_malformed_rule_names_its_line(self):
        self.write({"config.app": CONFIG + "stdout:a{LINES two}\n"})
        done = self.call("ttfilter", "-c", "config.app", stdin="a\n", status=2)
        self.assertEqual(done.stdout, "")
        self.assertEqual(done.stderr, "ttfilter: config.app:4: {LINES two} needs a whole number "
                                      "from 0, in the rule 'a{LINES two}'\n")

    def test_a_bad_replacement_is_trouble_once_it_is_used(self):
        self.call("ttfilter", "-e", r"a+{REPLACE \1}", stdin="b\n")
        self.assertEqual(self.trouble("ttfilter", "-e", r"a+{REPLACE \1}", stdin="a\n"),
                         "ttfilter: -e:1: bad replacement '\\1': the pattern has no group 1\n")

    def test_unreadable_files(self):
        self.write({"folder/file": ""})
        for arguments, message in (
                (["missing"], "missing: cannot read: No such file or directory"),
                (["folder"], "folder: cannot read: Is a directory"),
                (["--explain", "folder"], "folder: cannot read: Is a directory"),
                (["-c", "missing"], "missing: cannot read: No such file or directory")):
            self.assertEqual(self.trouble("ttfilter", *arguments), f"ttfilter: {message}\n")

    def test_a_second_file_is_refused(self):
        self.assertIn("'b' is a second", self.trouble("ttfilter", "a", "b"))

    def test_the_output_may_not_be_the_input(self):
        self.write({"input": "time\nkept\n"})
        self.assertEqual(self.trouble("sh", "-c", "ttfilter -e time input >> input"),
                         "ttfilter: input: is also the output\n")
        self.assertEqual(self.read("input"), "time\nkept\n")

    def test_a_match_limit_is_trouble_wherever_the_line_is(self):
        self.write({"input": LARGE + "a" * 50 + "!\n" + LARGE})
        self.assertIn("-e:1: the regex '^(a+)+$' gave up (match limit exceeded) on 'aaaa",
                      self.trouble("ttfilter", "-e", "^(a+)+$", "input"))

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs /dev/full")
    def test_a_full_disk(self):
        self.write({"small": "a\n", "large": LARGE})
        for arguments in ("small", "-e time large", "-u line large", "--explain small"):
            self.assertIn("No space left on device",
                          self.trouble("sh", "-c", f"ttfilter {arguments} > /dev/full"))
