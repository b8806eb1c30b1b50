"""Nothing is approved unseen, and the console shows each change once."""

import json
import random
import re

from approval import ApprovalTest

EXACT = "[floating_point_tolerance]\nstdout:0\n"


class SeenTest(ApprovalTest):
    def run_suite(self, tests, *options):
        """Return what the console, ttapprove, the Markdown and the page's data show."""
        self.make_suite(tests, config=EXACT)
        self.console = self.ttrun("--html", self.home / "r.html", "--markdown", self.home / "r.md",
                                  *options, status=1).stdout
        self.listing = self.approve("--list", status=1).stdout
        page = (self.home / "r.html").read_text()
        start = page.index('"changes":') + len('"changes":')
        self.changes = json.JSONDecoder().raw_decode(page[start:])[0]
        return [self.console, self.listing, (self.home / "r.md").read_text(),
                json.dumps(self.changes, ensure_ascii=False)]

    def listed(self):
        """{id: (tests, places)} by ttapprove's headings."""
        return {change: (int(tests), int(places or tests)) for change, tests, places in re.findall(
            r"^change (\w+): \S+ differs in (\d+) tests?(?:, in (\d+) places)?",
            self.listing, re.M)}

    def assert_groups(self, *sizes):
        """The console, ttapprove and the page have the same groups.  Return the largest's id."""
        listed = {change: tests for change, (tests, _) in self.listed().items()}
        self.assertEqual(sorted(listed.values(), reverse=True), list(sizes))
        self.assertEqual({change["id"]: len(set(change["tests"])) for change in self.changes},
                         listed)
        self.assertEqual({change: int(tests) for tests, change in re.findall(
            r"^ +(\d+) tests? .*\n +change (\w+) in ", self.console, re.M)}, listed)
        return max(listed, key=listed.get)

    def assert_all_show(self, views, *texts):
        for view in views:
            for text in texts:
                self.assertIn(text, view)


class Families(SeenTest):
    def assert_stands_alone(self, usual, odd, shown):
        views = self.run_suite({**{f"t{n}": usual(n) for n in range(10, 39)}, "t25b": odd})
        self.assert_all_show(views, shown)
        self.approve("--change", self.assert_groups(29, 1))
        self.assertEqual(self.standards("t10", "t25b"), [usual(10)[1], odd[0]])

    def test_another_count(self):
        self.assert_stands_alone(lambda n: ("iterations 10\n", "iterations 20\n"),
                                 ("iterations 10\n", "iterations 3\n"), "10 → 3")

    def test_a_real_change_among_last_digits(self):
        self.assert_stands_alone(lambda n: (f"e 1.{n}00001\n", f"e 1.{n}00002\n"),
                                 ("e 1.2500001\n", "e 99.5\n"), "1.2500001 → 99.5")

    def test_a_small_value_that_doubled_among_last_digits(self):
        self.assert_stands_alone(lambda n: (f"node 1 1.{n}0000E+03\n", f"node 1 1.{n}0001E+03\n"),
                                 ("node 1 2.500000E-06\n", "node 1 5.000000E-06\n"),
                                 "2.500000E-06 → 5.000000E-06")

    def test_a_second_number_beside_a_common_change(self):
        self.assert_stands_alone(lambda n: (f"n 10 e {n}.000001\n", f"n 20 e {n}.000002\n"),
                                 ("n 10 e 5.000001\n", "n 20 e 5.100001\n"), "5.100001")

    def test_a_number_beside_a_changed_word(self):
        self.assert_stands_alone(lambda n: (f"old {n}.5\n", f"new {n}.5\n"),
                                 ("old 1.5\n", "new 7.5\n"), "new 7.5")

    def test_a_nan_in_a_new_line(self):
        self.assert_stands_alone(lambda n: ("k\n", f"k\nresidual 0.{n}\n"),
                                 ("k\n", "k\nresidual nan\n"), "residual nan")

    def test_a_fall_among_rises(self):
        self.assert_stands_alone(lambda n: ("steps 1000\n", f"steps 11{n}\n"),
                                 ("steps 1000\n", "steps 900\n"), "1000 → 900")

    def test_another_status_in_a_new_line(self):
        self.assert_stands_alone(lambda n: ("k\n", "k\nstatus 0\n"),
                                 ("k\n", "k\nstatus 139\n"), "status 139")

    def test_another_size_in_a_line_that_is_gone(self):
        self.assert_stands_alone(lambda n: (f"k\nlost {n}\n", "k\n"),
                                 ("k\nlost 5000000\n", "k\n"), "lost 5000000")


class WhatIsCut(SeenTest):
    def test_two_changes_of_one_name_in_one_test(self):
        between = "same\n" * 8
        views = self.run_suite({"a": (f"energy 1000.0\n{between}energy 0.1\n",
                                      f"energy 1000.5\n{between}energy -0.1\n")})
        self.assert_all_show(views, "1000.5", "0.1 → -0.1")
        self.assertEqual(len(self.listed()), 2)

    def test_words_a_nan_and_a_sign_after_many_rows(self):
        old = "".join(f"{n} {n}.000000\n" for n in range(300))
        new = old.replace(".000000", ".000001").replace("200.000001", "nan")
        new = new.replace(" 250.0", " -250.0")
        views = self.run_suite({"a": (old + "all converged\n", new + "ERROR solver diverged\n")})
        self.assert_all_show(views, "all converged → ERROR solver diverged", "200.000000 → nan",
                             "250.000000 → -250.000001")
        self.assert_all_show(views[:3], "+ERROR solver diverged\n", "+200 nan\n",
                             "more changed lines not shown]")
        self.assertEqual(self.changes[0]["gist"],
                         "line 301: all converged → ERROR solver diverged, and 300 more")

    def test_the_rare_word_among_many_changed_ones(self):
        old = "".join(f"step {n} is ok\n" for n in range(300))
        new = old.replace("ok", "OK").replace("222 is OK", "222 fails")
        views = self.run_suite({"a": (old, new)})
        self.assert_all_show(views, "step 222 fails")

    def test_the_rare_word_in_lines_that_all_have_other_names(self):
        old = "".join(f"{a}{b} is ok\n" for a in "abcdefghijklmno" for b in "abcdefghijklmno")
        new = old.replace("ok", "OK").replace("kk is OK", "kk is stuck")
        self.assert_all_show(self.run_suite({"a": (old, new)}), "kk is stuck")

    def test_an_error_among_new_lines_that_all_differ(self):
        new = "".join(f"read {a}{b}\n" for a in "abcdefghijklmno" for b in "abcdefghijklmno")
        new = new.replace("read kk", "kk: Error in input")
        self.assert_all_show(self.run_suite({"a": ("k\n", "k\n" + new)}), "kk: Error in input")

    def test_numbers_after_a_changed_word(self):
        old = " ".join(f"{n}.000" for n in range(500)) + "\n"
        new = old.replace(" 2.000", " 2.001").replace("300.000", "lost").replace("450.", "950.")
        views = self.run_suite({"a": (old, new)})
        self.assert_all_show(views, "299.000 lost 301.000")
        for view in views[:3]:
            self.assertIn("450.000 → 950.000", view)
            self.assertRegex(view, r"\+0.000 1.000 2.001 .* lost .* 950.000 ")

    def test_the_end_of_a_large_difference(self):
        old = "".join(f"{n} {n}.500000 1.000000\n" for n in range(40000))
        new = old.replace("1.000000\n", "1.000001\n").replace("30000.500000 1.000001",
                                                              "30000.500000 1.900001")
        views = self.run_suite({"a": (old + "fine\n", new + "ERROR\n")})
        self.assert_all_show(views, "1.000000 → 1.900001", "fine → ERROR")

    def test_a_long_line_shows_its_worst_number_too(self):
        old = " ".join(f"{n}.000" for n in range(500)) + "\n"
        new = old.replace(" 2.000", " 2.001").replace("450.", "950.")
        views = self.run_suite({"a": (old, new)})
        self.assert_all_show(views, "450.000 → 950.000")
        for view in views[:3]:
            self.assertRegex(view, r"\+0.000 1.000 2.001 .*\.\.\..* 950.000 ")
        [row] = self.changes[0]["rows"]
        self.assertEqual(row[3][1::2], ["2.001", "950.000"])

    def test_a_new_file(self):
        views = self.run_suite({"a": (None, "1.0\n" * 90 + "x nan\n" + "1.0\n" * 9 + "ERROR\n"),
                                "b": (None, b"\0\1\2\n" + bytes(range(9)) * 100)})
        self.assert_all_show(views[:3], "+x nan\n", "+ERROR\n", "(a binary file of 904 bytes)\n")
        self.assertNotIn("\\x01", self.console)


class Console(SeenTest):
    @staticmethod
    def three_changes():
        """28 tests, which have the changes in all their combinations."""
        pairs = [("version one", "version two"), ("steps 10", "steps 20"), ("e 1.50", "e 1.75")]

        def text(bits):
            return "".join(f"{pair[bits >> i & 1]}\n" + "same\n" * 9
                           for i, pair in enumerate(pairs))
        return {f"t{n:02}": (text(0), text(n % 7 + 1)) for n in range(28)}

    def test_each_change_is_shown_once(self):
        views = self.run_suite(self.three_changes())
        for line in ("+version two\n", "+steps 20\n", "+e 1.75\n"):
            self.assertEqual([view.count(line) for view in views[:3]], [1, 1, 1])
        self.assertIn("fail   app:t07: stdout differs\n"
                      "    as in app:t00: line 1: version one → version two\nfail ", self.console)
        self.assertLess(len(self.console.splitlines()), 130)
        self.assert_groups(16, 16, 16)
        self.assertEqual(self.ttrun("--verbose", status=1).stdout.count("+steps 20\n"), 16)

    def test_brief(self):
        self.run_suite({"a": ("e 1.5\n", "e 2.5\n"), "b": ("k\n", "k\n")}, "--brief")
        self.assertEqual(self.console.splitlines()[1:6], [
            "fail   app:a: stdout differs", "", "Failures by change:",
            "  1 test   stdout: e at line 1: 1.5 → 2.5",
            f"           change {self.assert_groups(1)} in app:a"])


class EveryHunkIsShownOrCounted(SeenTest):
    """Each hunk is one line, between lines that stay."""

    KINDS = {"noise": lambda x: f"{x + 1e-7:.7f}", "slight": lambda x: f"{x * 1.001:.7f}",
             "double": lambda x: f"{x * 2:.7f}", "sign": lambda x: f"{-x:.7f}",
             "nan": lambda x: "nan", "word": lambda x: f"{x:.7f} failed"}

    def random_hunk(self, chance):
        name, value = chance.choice(["energy", "mass"]), chance.choice([1.5, 2.25, 3.125, 40.5])
        kind = chance.choice([*self.KINDS, "noise", "noise", None, None])
        old = f"{name} {value:.7f}"
        return kind, old, f"{name} {self.KINDS[kind](value)}" if kind else old

    def approved_by(self, change, suite):
        self.approve("--change", change)
        hunks = [(name, *hunk) for name, hunks in suite.items() for hunk, line in
                 zip(hunks, self.standards(name)[0].splitlines()[::2]) if line != hunk[1]]
        self.approve("--undo")
        return hunks

    def test_random_suites(self):
        for seed in range(3):
            chance = random.Random(seed)
            suite = {f"t{n}": [self.random_hunk(chance) for _ in range(6)] for n in range(8)}
            self.run_suite({name: tuple("".join(f"{hunk[side]}\nline {'x' * place}\n"
                                                for place, hunk in enumerate(hunks))
                                        for side in (1, 2)) for name, hunks in suite.items()})
            on_page = {change["id"]: change for change in self.changes}
            self.assertEqual(on_page.keys(), self.listed().keys())
            for change, (tests, places) in self.listed().items():
                hunks = self.approved_by(change, suite)
                section = self.listing.split(f"change {change}:")[1].split("\nchange ")[0]
                self.assertEqual((len({hunk[0] for hunk in hunks}), len(hunks)), (tests, places))
                self.assertEqual(on_page[change]["places"], places)
                self.assertEqual(len({hunk[1] for hunk in hunks}), 1, hunks)
                self.assertTrue(any(f"-{old}\n+{new}\n" in section for *_, old, new in hunks))
            self.assertEqual(sum(places for _, places in self.listed().values()),
                             sum(bool(kind) for hunks in suite.values() for kind, *_ in hunks))
