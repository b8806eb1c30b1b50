"""Keep rules, matches counted from the end, and rules that would not do what they seem to."""

import unittest

from harness import BIN, ProgramTest

LOG = "pid 7\n! e 1.0\nforces\n1 2\n3 4\nend\n! e 2.0\nforces\n5 6\nend\n! e 3.0\ntime 4s\n"


class Choosing(ProgramTest):
    def filtered(self, *options):
        self.write({"log": LOG})
        shown = self.call("ttfilter", *options, "log").stdout
        self.assertEqual(self.call("ttfilter", *options, stdin=LOG).stdout, shown)
        return shown.splitlines()

    def test_only_chosen_lines_are_kept(self):
        for rule, lines in {
            "^!": ["! e 1.0", "! e 2.0", "! e 3.0"],
            "^!{MATCH -1}": ["! e 3.0"],
            "^!{MATCH -3}": ["! e 1.0"],
            "^!{MATCH -4}": [],
            "{LINE 2}{LINES 2}": ["! e 1.0", "forces"],
            "^end{MATCH -1}{PREVLINES 2}": ["forces", "5 6", "end"],
            "^forces{->}^end": ["1 2", "3 4", "5 6"],
            "^forces{MATCH -1}{[->]}^end": ["forces", "5 6", "end"],
            "^5{->}never": ["end", "! e 3.0", "time 4s"],
        }.items():
            with self.subTest(rule):
                self.assertEqual(self.filtered("--keep", rule), lines)

    def test_other_rules_see_the_lines_that_are_not_kept(self):
        self.assertEqual(self.filtered("--keep", "^!", "--keep", "^time", "-e", "{LINE 1}",
                                       "-e", "^forces{MATCH 2}{LINES 4}", "-e", "4s{REPLACE T}"),
                         ["! e 1.0", "! e 2.0", "time T"])

    def test_matches_from_the_end_are_counted_after_earlier_rules(self):
        self.assertEqual(self.filtered("-e", "^[^!]", "-e", "e{MATCH -1}",
                                       "-e", "e{MATCH -1}{REPLACE E}"), ["! e 1.0", "! E 2.0"])

    def test_a_range_may_end_at_a_match_from_the_end(self):
        self.assertEqual(self.filtered("-e", "^!{[->}^!{MATCH -1}"),
                         ["pid 7", "! e 3.0", "time 4s"])
        self.assertEqual(self.filtered("-e", "^!{MATCH -1}{->}^end"), LOG.splitlines())

    def test_explain_names_the_rule_that_keeps_a_line(self):
        self.assertEqual(self.call("ttfilter", "--explain", "--keep", "b", "--keep", "z",
                                   "-e", r"\d{REPLACE N}", stdin="a 1\nb 2\n").stdout,
                         "1 - a 1\n2 ~ b 2\n    kept by --keep:1: b\n"
                         "    rewritten by -e:1: \\d{REPLACE N}\n  = b N\nunused: --keep:2: z\n")

    def test_only_kept_lines_decide_the_verdict(self):
        self.write({"old": LOG, "noisy": "! e 9\n" + LOG, "wrong": LOG + "! e 9\n", "none": "x\n"})
        for name, status in {"noisy": 0, "wrong": 1, "none": 1}.items():
            self.call("ttdiff", "--keep", "^!{MATCH -1}", "old", name, status=status)

    def test_a_keep_rule_must_find_something_in_the_standard(self):
        self.write({"old": LOG})
        for rule in "^energy", "^!{MATCH -4}", "{LINE 13}":
            self.assertEqual(
                self.call("ttdiff", "--keep", "^!", "--keep", rule, "old", "old", status=2).stderr,
                f"ttdiff: --keep:2: the keep rule '{rule}' finds nothing in old\n")

    def test_approval_leaves_the_lines_that_are_not_kept(self):
        self.write({"config.app": "executable:/bin/cat\n[keep_text]\noutput:^!{MATCH -1}\n",
                    "testsuite.app": "t\n", "t/errors.app": "", "t/output.app": LOG,
                    "t/input.app": LOG.replace("pid 7", "pid 8").replace("3.0", "3.5")})
        self.ttrun(status=1)
        self.call("ttapprove", "--all")
        self.assertEqual(self.read("t/output.app"), LOG.replace("3.0", "3.5"))
        self.ttrun()

    def test_a_byte_order_mark_hides_nothing_from_rules(self):
        self.write({"old": "\ufeffpid 311\ntotal 8\n", "new": "pid 902\ntotal 8\n"})
        self.call("ttdiff", "-e", "^pid", "old", "new")
        self.call("ttdiff", "--keep", "^pid", "old", "new", status=1)
        self.assertEqual(self.call("ttfilter", "-e", "^pid", stdin=self.read("old")).stdout,
                         "total 8\n")

    def test_a_sandbox_path_hides_itself_and_no_more(self):
        program = '#!/bin/sh\necho "wing,0.0215,$PWD/wing.msh"\n'
        self.write({"config.app": "executable:${TEXTTEST_ROOT}/prog\n[run_dependent_text]\n"
                                  "output:{INTERNAL writedir}{REPLACE <dir>}\n",
                    "testsuite.app": "t\n", "t/errors.app": "", "prog": program,
                    "t/output.app": "wing,0.0215,/old tmp/app.07Mar142233.9/app/t/wing.msh\n"})
        self.ttrun()
        self.ttrun(env={"TEXTTEST_TMP": str(self.home / "my runs")})
        self.write({"prog": program.replace("0.0215", "7.9")})
        self.assertEqual(self.ttrun(status=1).results, {"app:t": "fail"})

    @unittest.skipIf(b"san_init" in (BIN / "ttfilter").read_bytes(),
                     "sanitizers need much address space")
    def test_a_deep_match_fits_under_a_limit_on_address_space(self):
        self.assertEqual(self.call("sh", "-c", r"ulimit -v 900000; ttfilter -e '^([\d.]+ |-)*done'",
                                   stdin="1.5 " * 3000 + "done\n").stdout, "")


class Mistakes(ProgramTest):
    def test_a_regex_by_accident_is_refused(self):
        for padding in "", "more\n" * 100000:
            self.write({"old": padding + "[INFO] started\nFinal energy 41.5\n",
                        "new": padding + "[INFO] started\nFinal energy 99.9\n"})
            for option, rule in (("-e", "[INFO]"), ("-e", "^[INFO].*"), ("-e", "[WARN]|[INFO]"),
                                 ("-u", "[INFO]"), ("--keep", "[INFO]{LINES 2}"),
                                 ("-t", "[INFO]{ABS 100}")):
                self.assertEqual(
                    self.call("ttdiff", option, rule, "old", "new", status=2).stderr,
                    f"ttdiff: {option}:1: '[INFO]' stands in old, but as a regex it matches other "
                    r"text; write \[INFO\] for that very text, or (?:[INFO]) for the regex" "\n")
        self.call("ttdiff", "-e", r"\[INFO\]", "old", "new", status=1)
        self.call("ttdiff", "-e", "(?:[INFO])", "old", "new")

    def test_a_pattern_that_does_what_it_seems_to_is_taken(self):
        self.write({"old": "+--+\ngo on?\nn is [0-9]\n*** a+b\n"
                           "-- Unordered text as found by filter 'one|two' --\none\n\n"})
        for rule in "^-+$", "go on?", "[0-9]", "*** a+b", "one|two":
            self.call("ttdiff", "-e", rule, "old", "old")

    def test_habits_from_other_tools_are_answered(self):
        for rule, answer in {
            "s/a/b/": "'s/a/b/' is a sed command; as a rule, write 'a{REPLACE b}', or start with "
                      "[s] to match that very text",
            "a{replace x}": "unknown {replace} in the rule 'a{replace x}'; write {REPLACE ...}, or "
                            r"\{ to match a brace",
            "a{WORDS 2}": "unknown {WORDS} in the rule 'a{WORDS 2}'; write {WORD ...}, or "
                          r"\{ to match a brace",
        }.items():
            self.assertEqual(self.call("ttfilter", "-e", rule, status=2).stderr,
                             f"ttfilter: -e:1: {answer}\n")
        self.assertEqual(self.call("ttfilter", "-e", "{work done}", stdin="{work done}\n").stdout,
                         "")

    def test_a_posix_class_decides_no_verdict(self):
        advice = "the rule '[[:digit:]]' is in Python's syntax, which has no [:digit:]; " \
                 "write 0-9 in its place\n"
        self.write({"old": "[test] ok\n", "new": "[test] failed\n"})
        self.assertEqual(self.call("ttdiff", "-e", "[[:digit:]]", "old", "new", status=2).stderr,
                         f"ttdiff: -e:1: {advice}")
        self.assertEqual(self.call("ttfilter", "-e", "[[:digit:]]", "old").stderr,
                         f"ttfilter: -e:1: warning: {advice}")

    def test_a_keep_rule_edits_nothing(self):
        self.assertEqual(self.call("ttfilter", "--keep", "a{WORD 2}", status=2).stderr,
                         "ttfilter: --keep:1: the keep rule 'a{WORD 2}' chooses whole lines; put "
                         "WORD or REPLACE in a run_dependent_text rule\n")
