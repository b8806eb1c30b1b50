"""What counts as a number in each kind of file, and the rules' words through ttdiff."""

import unittest

from harness import ProgramTest


class NumbersTest(ProgramTest):
    def diff(self, standard, actual, *options, status):
        self.write({"s": standard, "a": actual})
        return self.call("ttdiff", *options, "s", "a", status=status)

    def test_text_and_cells_share_one_grammar(self):
        for old, new, status in (("0.3306-117", "0.3307-117", 0), ("1.0D+03", "1.001D+03", 0),
                                 ("00501", "501", 1), ("20260301120000", "20260301120001", 1),
                                 ("1d3", "1000", 1), ("v1.10", "v1.1", 1)):
            for options in ((), ("--format", "csv")):
                with self.subTest(old=old, options=options):
                    self.diff(f"k,x\n1,{old}\n", f"k,x\n1,{new}\n", "-r", "1e-2", *options,
                              status=status)

    def test_exponents_beyond_the_limit_are_text(self):
        for old, new in (("1e10000", "2e10000"), ("1e-10000", "0")):
            for options in ((), ("--format", "json"), ("--format", "json", "-r", "1e-9")):
                with self.subTest(old=old, options=options):
                    self.diff(f"[{old}]\n", f"[{new}]\n", *options, status=1)

    def test_a_failure_gives_the_scaled_limit(self):
        done = self.diff("100.0 0.5\n", "100.0 0.7\n", "--scaled", "1e-3", status=1)
        self.assertIn("ttdiff: column 2 at line 1: 0.5 → 0.7 (error 0.2, limit 0.1)\n",
                      done.stderr)

    def test_a_column_of_a_text_can_be_ignored(self):
        self.diff("n time\n1 0.5\n", "n time\n1 17\n", "--ignore", "time", status=0)
        self.diff("n time\n1 0.5\n", "n time\n2 17\n", "--ignore", "time", status=1)

    def test_approval_keeps_what_the_rules_let_pass(self):
        for options, standard, actual, approved in (
                (("-t", "^v{ANYSIGN}"), "n 1\n\nv 1.0\nv 2.0\n\nv 3.0\nv 4.0\n",
                 "n 2\n\nv -1.0\nv -2.0\n\nv -3.0\nv -4.5\n",
                 "n 2\n\nv 1.0\nv 2.0\n\nv -3.0\nv -4.5\n"),
                (("--scaled", "1e-3"), "100.0\n0.5\n1.0\n", "100.0\n0.55\n2.0\n",
                 "100.0\n0.5\n2.0\n"),
                (("--scaled", "1e-3"), "100.0\n0.5\n", "1.0\n0.55\n", "1.0\n0.55\n"),
                (("-t", "^!{MATCH -1}{ABS 1}"), "! 1\n", "! 2\n! 7\n", "! 2\n! 7\n"),
                (("-b",), "a  b\nc\n", "a b\nd\n", "a  b\nd\n")):
            with self.subTest(options=options, actual=actual):
                self.diff(standard, actual, "--approve", *options, status=0)
                self.assertEqual(self.read("s"), approved)
                self.call("ttdiff", *options, "s", "a", status=0)


if __name__ == "__main__":
    unittest.main()
