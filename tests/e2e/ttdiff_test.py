"""ttdiff's verdicts and output."""

import json
import os
import pty
import random
import shutil
import signal
import subprocess
import unittest

from harness import ProgramTest

NUMBERS = "".join(f"{number}\n" for number in range(1, 21))
RED, GREEN, MARK, UNMARK, RESET = "\033[31m", "\033[32m", "\033[7m", "\033[27m", "\033[m"


class DiffTest(ProgramTest):
    def diff(self, standard, actual, *options, status=1):
        self.write({"old": standard, "new": actual})
        return self.call("ttdiff", *options, "old", "new", status=status)


class Unified(DiffTest):
    def test_equal_texts_print_nothing(self):
        for options in ([], ["-q"], ["-y"], ["-r", "1e-6"]):
            done = self.diff(NUMBERS, NUMBERS, *options, status=0)
            self.assertEqual(done.stdout + done.stderr, "")

    def test_hunks_are_joined_when_their_context_touches(self):
        near = NUMBERS.replace("\n5\n", "\nfive\n").replace("\n8\n", "\n")
        self.assertEqual(self.diff(NUMBERS, near, "-U1").stdout,
                         "--- old\n+++ new\n@@ -4,6 +4,5 @@\n 4\n-5\n+five\n 6\n 7\n-8\n 9\n")
        self.assertEqual(self.diff(NUMBERS, near, "-U0").stdout,
                         "--- old\n+++ new\n@@ -5 +5 @@\n-5\n+five\n@@ -8 +7,0 @@\n-8\n")

    def test_an_empty_side(self):
        self.assertEqual(self.diff("", "a\n").stdout, "--- old\n+++ new\n@@ -0,0 +1 @@\n+a\n")
        self.assertEqual(self.diff("a\n", "").stdout, "--- old\n+++ new\n@@ -1 +0,0 @@\n-a\n")

    def test_a_missing_final_newline_is_shown_and_named(self):
        done = self.diff("a\n", "a")
        self.assertTrue(done.stdout.endswith("-a\n+a\n\\ No newline at end of file\n"))
        self.assertIn("final newline", done.stderr)

    def test_labels_and_the_brief_form(self):
        labels = ("--label", "before", "--label", "after")
        self.assertTrue(self.diff("a\n", "b\n", *labels).stdout.startswith(
            "--- before\n+++ after\n"))
        done = self.diff("a\n", "b\n", "-q")
        self.assertEqual(done.stdout + done.stderr, "Files old and new differ\n")

    def test_binary_files_get_no_diff(self):
        done = self.diff(b"\0abc", b"\0abd")
        self.assertEqual(done.stdout, "Binary files old and new differ\n")
        self.assertIn("byte", done.stderr)

    def test_bytes_that_look_like_numbers_get_no_tolerance(self):
        for options in (("-a", "2"), ("-t", "{ABS 2}"), ("-a", "2", "-q")):
            self.diff(b"\0 \1 1", b"\0 \1 2", *options)
        self.diff(b"\0 \1 \r \2", b"\0 \1 \n \2", "-a", "2")

    def test_a_text_with_stray_nuls_gets_its_diff(self):
        done = self.diff("title \0\0\0\nx 1.0\n", "title \0\0\0\nx 2.0\n", "-a", "0.5")
        self.assertIn(" title \0\0\0\n-x 1.0\n+x 2.0\n", done.stdout)
        self.assertIn("x at line 2: 1.0 → 2.0", done.stderr)
        for binary in (NUMBERS.encode("utf-16"), random.Random(1).randbytes(5000), bytes(5000)):
            self.assertEqual(self.diff(NUMBERS, binary).stdout, "Binary files old and new differ\n")

    def test_the_standard_can_be_standard_input(self):
        self.write({"new": "b\n"})
        self.assertIn("-a\n+b\n", self.call("ttdiff", "-", "new", stdin="a\n", status=1).stdout)


@unittest.skipUnless(shutil.which("patch"), "patch is not installed")
class Patch(DiffTest):
    def patched(self, standard, actual, *options):
        done = self.diff(standard, actual, *options, status=None)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        if done.returncode:
            self.call("patch", "--binary", "--fuzz=0", "--quiet", "old", stdin=done.stdout)
        return self.read("old")

    def test_the_patched_standard_equals_the_actual_text(self):
        rng = random.Random(1)
        pieces = ["a\n", "b\n", "\n", "c\r\n", "\r", "-- x\n", "\\\n", "\udcff\n", "\033[m\n", "z"]
        for _ in range(100):
            standard = rng.choices(pieces, k=rng.randrange(30))
            actual = [rng.choice(pieces + [""]) if rng.random() < 0.2 else line
                      for line in standard] + rng.choices(pieces, k=rng.randrange(2))
            self.assertEqual(
                self.patched("".join(standard), "".join(actual), f"-U{rng.randrange(4)}"),
                "".join(actual))

    def test_under_a_tolerance_the_patched_standard_passes(self):
        rng = random.Random(2)

        def text(values):
            return "".join(f"v {value + rng.uniform(-0.06, 0.06):.2f}\n" for value in values)

        for _ in range(60):
            values = [rng.randrange(5) for _ in range(rng.randrange(25))]
            changed = [rng.randrange(5) if rng.random() < 0.1 else value
                       for value in values if rng.random() < 0.9] + [3] * rng.randrange(2)
            self.patched(text(values), text(changed), "-a", "0.1")
            self.call("ttdiff", "-a", "0.1", "old", "new")

    def test_a_large_text_with_few_changes(self):
        lines = [f"line {number} of a text that is too long to hash\n" for number in range(40000)]
        actual = "".join(["first\n", *lines[:900], *lines[950:30000], "new\n", *lines[30000:], "x"])
        self.assertEqual(self.patched("".join(lines), actual), actual)

    def test_patch_finds_a_name_with_a_space(self):
        self.write({"my file": "a\n"})
        self.call("patch", stdin=self.call("ttdiff", "my file", stdin="b\n", status=1).stdout)
        self.assertEqual(self.read("my file"), "b\n")


class Numbers(DiffTest):
    def test_lines_within_tolerance_are_context(self):
        done = self.diff("x 1.00\nx 2.00\n", "x 1.01\nx 7.00\nx 2.01\n", "-a", "0.01")
        self.assertEqual(done.stdout,
                         "--- old\n+++ new\n@@ -1,2 +1,3 @@\n x 1.00\n+x 7.00\n x 2.00\n")

    def test_each_kind_of_tolerance(self):
        for option, passes, fails in (("-a", "0.5", "0.4"), ("-r", "0.05", "0.04"),
                                      ("--digits", "5", "4"),
                                      ("-t", "^x{ABS 0.5}", "^x{ABS 0.4}")):
            self.diff("x 10.0\n", "x 10.5\n", option, passes, status=0)
            self.diff("x 10.0\n", "x 10.5\n", option, fails)

    def test_typed_tolerances_outrank_those_of_the_config(self):
        self.write({"config": "[floating_point_tolerance]\nold:1\n"
                              "[tolerance_rules]\nold:^y{ABS 1}\n"})
        self.diff("x 10.0\n", "x 10.5\n", "-c", "config", status=0)
        self.diff("x 10.0\n", "x 10.5\n", "-c", "config", "-r", "1e-6")
        self.diff("y 10.0\n", "y 10.5\n", "-c", "config", status=0)
        self.diff("y 10.0\n", "y 10.5\n", "-c", "config", "-t", "^y{EXACT}")

    def test_numbers_are_counted_and_the_worst_is_shown(self):
        done = self.diff("e 1.0\n" * 8, "e 1.5\n" * 7 + "e 4.0\n", "-a", "0.25")
        self.assertEqual(done.stderr.splitlines()[0], "ttdiff: e: 8 values, the worst at line 8: "
                                                      "1.0 → 4.0 (error 3, limit 0.25)")

    def test_messages_give_the_lines_of_the_stored_standard(self):
        options = ("-e", "^time", "-u", "^rank", "-a", "0.1")
        done = self.diff("time 1\nrank 7.0\ntime 2\nx 1.0\nsame\nend \n",
                         "x 2.0\nsame\nend\nrank 8.0\n", *options)
        for message in ("x at line 4: 1.0 → 2.0", "rank at line 2: 7.0 → 8.0",
                        "line 6 differs only in trailing blanks"):
            self.assertIn(f"ttdiff: {message}", done.stderr)
        done = self.diff("time\n" * 100000 + "x 1.0\n", "x 2.0\n", *options)
        self.assertIn("ttdiff: x at filtered line 1: 1.0 → 2.0", done.stderr)

    def test_a_narrow_miss_gets_enough_digits(self):
        self.assertIn("(error 0.10001, limit 0.1)", self.diff("1.0\n", "1.10001\n", "-a.1").stderr)


class Display(DiffTest):
    def changed_lines(self, standard, actual, *options):
        shown = self.diff(standard, actual, "--color=always", *options).stdout
        for code, sign in ((RED, ""), (GREEN, ""), (RESET, ""), (MARK, "["), (UNMARK, "]")):
            shown = shown.replace(code, sign)
        return shown.splitlines()[3:]

    def test_changed_words_are_marked(self):
        self.assertEqual(self.changed_lines("t=-1.5e-3 s, ok\n", "t=-1.5e-4 s, bad\n"),
                         ["-t=[-1.5e-3] s, [ok]", "+t=[-1.5e-4] s, [bad]"])
        self.assertEqual(self.changed_lines("a b c d\n", "x a b y z d\n"),
                         ["-a b [c] d", "+[x] a b [y z] d"])
        self.assertEqual(self.changed_lines("a b\n", "a b  \n"), ["-a b", "+a b[  ]"])

    def test_only_offending_numbers_are_marked(self):
        self.assertEqual(self.changed_lines("1.00 2.00 3.00\n", "1.01 2.50 3.01\n", "-a", "0.1"),
                         ["-1.00 [2.00] 3.00", "+1.01 [2.50] 3.01"])

    def test_a_carriage_return_is_shown_only_where_it_is_the_change(self):
        self.assertEqual(self.changed_lines("a\r\nb c\r\n", "a\r\nb c\n"),
                         [" a", "-b c[\\x0d]", "+b c"])

    def test_a_terminal_gets_no_control_characters_of_the_texts(self):
        self.write({"old": "a\n", "new": "\033]0;title\007\udc9b\n"})
        ours, theirs = pty.openpty()
        subprocess.run(["ttdiff", "old", "new"], cwd=self.folder, stdout=theirs, check=False,
                       env={**self.env, "NO_COLOR": "1"}, stderr=subprocess.DEVNULL)
        shown = os.read(ours, 4096)
        os.close(ours)
        os.close(theirs)
        self.assertIn(b"+\\x1b]0;title\\x07\\x9b", shown)
        self.assertNotIn(b"\033", shown)

    def test_side_by_side(self):
        done = self.diff("same\na\tb 1\nend\ngone\n", "new\nsame\na\tb 2\nend\n", "-y", "-W41")
        self.assertEqual(done.stdout.splitlines()[2:], [
            "                    > new",
            "same                  same",
            "a       b 1         | a       b 2",
            "end                   end",
            "gone                <"])

    def test_side_by_side_keeps_a_far_change_in_sight(self):
        done = self.diff("x" * 500 + " old " + "y" * 500, "x" * 500 + " new " + "y" * 500,
                         "-y", "-W61")
        row = done.stdout.splitlines()[2]
        self.assertRegex(row, r"^\.\.\.x+ old y+\.\.\. \| \.\.\.x+ new y+\.\.\.$")
        self.assertEqual(len(row), 61)

    def test_side_by_side_knows_the_width_of_characters(self):
        done = self.diff("\u6e29\u5ea6 \u00e9\n", "x\n", "-y", "-W41")
        self.assertEqual(done.stdout.splitlines()[2], "\u6e29\u5ea6 \u00e9" + " " * 14 + "| x")

    def test_json(self):
        self.diff("a\ne 1.0\n", "a\ne 1.5\n", "-a", "0.25", "-q", "--json", "out.json")
        result = json.loads(self.read("out.json"))
        self.assertEqual((result["shape"], result["same"]), ("text", False))
        self.assertEqual(result["hunks"], [{"standard": {"first": 2, "lines": ["e 1.0\n"]},
                                            "actual": {"first": 2, "lines": ["e 1.5\n"]}}])
        self.assertEqual(result["values"], [result["worst"]])
        self.assertEqual((result["worst"]["error"], result["worst"]["limit"]), (0.5, 0.25))
        self.assertTrue(json.loads(self.diff("a", "a", "--json", "-", status=0).stdout)["same"])


class Content(DiffTest):
    def test_a_table_by_key(self):
        standard = "id,mass\na,1.0\nb,2.0\n"
        self.diff(standard, "id,mass\nb,2.0\na,1.0\n", "--format=csv", "--key=id", status=0)
        done = self.diff(standard, "id,mass\nb,2.5\na,1.0\n", "--format=csv", "--key=id")
        self.assertRegex(done.stdout, r"mass.*: standard 2.0, actual 2.5 \(error 0.5, limit 0\)")

    def test_a_table_along_a_column(self):
        self.diff("t,y\n0,0\n1,2\n2,4\n", "t,y\n0,0\n0.5,1\n2,4\n", "--format=csv", "--along=t",
                  "--interpolation=spline", "-a1e-9", status=0)

    def test_two_directories(self):
        self.write({"a/log.txt": "x\n", "b/log.txt": "y\n", "a/p.json": '{"k": 1}',
                    "b/p.json": '{"k": 2}', "a/same": "s", "b/same": "s", "a/gone": ""})
        done = self.call("ttdiff", "--report", "report.md", "a", "b", status=1)
        self.assertIn("--- a/log.txt\n+++ b/log.txt\n@@ -1 +1 @@\n-x\n+y\n", done.stdout)
        self.assertRegex(done.stdout, r"(?m)^p.json: .*k: standard 1, actual 2")
        self.assertRegex(done.stdout, r"(?m)^gone: ")
        self.assertNotIn("same", done.stdout)
        self.assertIn("p.json", self.read("report.md"))
        self.assertEqual(self.call("ttdiff", "-q", "a", "b", status=1).stdout.count("differ\n"), 3)

    def test_each_file_of_a_directory_has_its_own_stem(self):
        self.write({"config": "[run_dependent_text]\nlog:^time\n",
                    "a/log.txt": "time 1\n", "b/log.txt": "time 2\n"})
        self.assertEqual(self.call("ttdiff", "-c", "config", "a", "b").stderr, "")
        self.write({"a/other.txt": "time 1\n", "b/other.txt": "time 2\n"})
        self.call("ttdiff", "-c", "config", "a", "b", status=1)
        self.call("ttdiff", "-c", "config", "-e", "^time", "a", "b")

    def test_a_file_that_cannot_be_compared_is_trouble(self):
        self.write({"a/p.json": "{}", "b/p.json": "{"})
        for options in ([], ["-q"]):
            self.assertIn("p.json", self.call("ttdiff", *options, "a", "b", status=2).stderr)


class Trouble(DiffTest):
    def test_bad_input_is_named_and_gives_no_verdict(self):
        self.write({"old": "1\n", "new": "1\n", "folder/file": "", "bad": "[compare_format]\n"
                    "file:csv colour\n"})
        for words, cause in (
                ([], "STANDARD is missing"),
                (["old", "new", "third"], "'third' is one file too many"),
                (["old", "new", "--run", "true"], "--run gives the actual text"),
                (["-", "-"], "only if ACTUAL is a file"),
                (["lost", "new"], "lost: cannot read: No such file"),
                (["old", "lost"], "lost: cannot read: No such file"),
                (["old", "folder"], "folder: is a directory"),
                (["-a", "wide", "old", "new"], "wide"),
                (["-r", "-1", "old", "new"], "-1"),
                (["-e", "x{LINES many}", "old", "new"], "LINES"),
                (["-t", "x{ABS}", "old", "new"], "ABS"),
                (["-c", "lost", "old", "new"], "lost"),
                (["-c", "bad", "folder", "folder"], "bad:2"),
                (["-U", "many", "old", "new"], "whole number"),
                (["--filter=actual", "old", "new"], "both, standard or none"),
                (["--format=xls", "old", "new"], "xls"),
                (["--key=id", "old", "new"], "format"),
                (["--whole", "old", "new"], "--whole needs --approve"),
                (["--status=1", "old", "new"], "--status needs --run"),
                (["--report=r", "old", "new"], "needs two directories"),
                (["--approve", "folder", "folder"], "not a directory"),
                (["--json", "no/such", "old", "new"], "no/such"),
                (["--json", "./old", "old", "new"], "would overwrite"),
                (["--approve", "--json", "fresh", "fresh", "new"], "would overwrite"),
                (["old", "--run", "no-such-program"], "no-such-program")):
            with self.subTest(words):
                done = self.call("ttdiff", *words, status=2)
                self.assertEqual(done.stdout, "")
                self.assertIn(cause, done.stderr)

    @unittest.skipUnless(os.path.exists("/dev/full"), "there is no /dev/full")
    def test_a_full_disk(self):
        self.write({"old": "a\n", "new": "b\n", "long": "line\n" * 100000})
        for command in ("old new >/dev/full", "old long >/dev/full", "--json /dev/full old old"):
            done = self.call("sh", "-c", f"ttdiff {command}", status=2)
            self.assertIn("No space left", done.stderr)

    def test_an_approval_ended_by_a_signal_leaves_the_standard_and_no_draft(self):
        self.write({"kept/old": "a\n", "new": NUMBERS * 100})
        done = self.call("sh", "-c", "ulimit -c 0; ulimit -f 1; ttdiff --approve kept/old new; "
                         "kill -l $?; ls -A kept; cat kept/old")
        self.assertEqual(done.stdout, "XFSZ\nold\na\n")

    def test_a_closed_pipe_is_never_a_pass(self):
        self.write({"old": "a\n", "new": "b\n"})
        for ignore, status in (("", -signal.SIGPIPE), ("trap '' PIPE;", 2)):
            reader, writer = os.pipe()
            os.close(reader)
            done = subprocess.run(["sh", "-c", f"{ignore} exec ttdiff old new"], cwd=self.folder,
                                  env=self.env, stdout=writer, stderr=subprocess.PIPE, check=False)
            os.close(writer)
            self.assertEqual(done.returncode, status)
