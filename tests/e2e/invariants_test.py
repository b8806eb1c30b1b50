"""Invariants in workflow files: matrices, values, assertions, checks across runs, tallies."""

import shutil

from harness import SOURCE
from workflows import WorkflowTest, problems

X = {"x": {"pattern": r"x = (\S+)"}}


def printing(text, **more):
    return {"command": ["printf", "%s", text], **more}


class MatrixTest(WorkflowTest):
    def test_each_combination_is_a_case(self):
        done = self.run_text("""\
- test_name: m
  command: sh -c 'echo x = ${a}; exit ${code}'
  exit_status: ${code}
  matrix: {a: [1e4, 2], code: [0, 3]}
  values: {x: {pattern: 'x = (.*)'}}
  assert: [x == a, a > 2 or code == 0]
""")
        self.assertEqual(done.results, {"m[a=1e4,code=0]": "pass", "m[a=1e4,code=3]": "pass",
                                        "m[a=2,code=0]": "pass", "m[a=2,code=3]": "fail"})

    def test_mistakes(self):
        self.expect([({"command": "echo ${n}", "matrix": matrix}, "broken", message)
                     for matrix, message in [
            ({name: list(range(100)) for name in "nabcdefghijk"},
             "the matrix has more than 100000 cases"),
            ({"n": []}, "the axis 'n' has no values"),
            ({"n": [1, 1]}, "the axis 'n' has '1' twice"),
            ({"nr": [1]}, "'${n}' is no axis of the matrix; did you mean 'nr'?"),
            ({"n-r": [1]},
             "'n-r' is not a name: use letters, digits and '_', and no digit first")]])


class ValueTest(WorkflowTest):
    def test_every_way_to_take_from_every_source(self):
        self.write({"a.txt": "x = 2\r\nnoise\r\nx = 9\r\nx = 1\r\nx = 4",
                    "a.csv": "x\n2\n9\n1\n4\n",
                    "a.json": '{"a": {"x": [2, 9, 1, 4]}}'})
        expected = {"first": 2, "last": 4, "min": 1, "max": 9, "sum": 16, "mean": 4, "count": 4}
        sources = [("a.txt", X["x"]), ("a.csv", {"column": "x"}), ("a.json", {"key": "a.x"})]
        done = self.expect([
            ({"command": command,
              "values": {way: {**source, **where, "take": way} for way in expected}},
             "pass")
            for name, source in sources
            for command, where in ((f"cp {{root}}/{name} .", {"file": name}),
                                   (f"cat {{root}}/{name}", {}))])
        for row in done.rows.values():
            self.assertEqual(row["values"], expected)

    def test_the_last_match_is_found_however_far_from_the_end(self):
        self.write({"log": "x = 1\nx = 2\n" + "nothing here\n" * 100000})
        self.expect([({"command": "cat {root}/log", "values": X, "assert": ["x == 2"]}, "pass")])

    def test_a_lone_cr_or_a_byte_order_mark_hides_no_line(self):
        self.write({"ttkit.ini": "[workflow]\nscan_errors = errors\n", "errors": "^Error$\n"})
        words = {"pass": "PASS$", "fail": "^FAIL"}
        values = {way: {"pattern": r"^x = (.*)$", "take": way} for way in ("last", "max", "count")}
        for padding in ("", "nothing here\n" * 30000):
            self.write({"x": "\ufeffx = 9\rx = 1e-9\rx = 5\r\n" + padding,
                        "cr": "a PASS\rFAIL b\n" + padding, "bom": "\ufeffFAIL b\nPASS\n" + padding,
                        "error": "\ufeffError\n" + padding + "50%\rError\r"})
            done = self.expect([
                ({"command": "cat {root}/x", "values": values}, "pass"),
                ({"command": "cat {root}/cr", "tally": words}, "fail", "1 failed and 1 passed"),
                ({"command": "cat {root}/bom", "tally": words}, "fail", "1 failed and 1 passed"),
                ({"command": "cat {root}/error"}, "fail", "2 lines match scan_errors")])
            self.assertEqual(done.rows["t0"]["values"], {"last": 5, "max": 9, "count": 3})

    def test_what_was_not_found_or_is_nan_never_passes(self):
        def taking(text, **source):
            return printing(text, values={"x": source})
        self.expect([
            (printing("y = 1", values={**X, "y": "2 * x"}, **{"assert": ["not y > 0"]}), "fail",
             r"x was not found: no line of stdout matches 'x = (\S+)'"),
            (taking("", pattern="x", take="count"), "pass"),
            (taking("", pattern="x", take="count", file="a"), "fail",
             "x was not found: a was not written"),
            (taking("a,b\n1,\n", column="b"), "fail",
             "x was not found: stdout:2: row 1: b is empty"),
            (taking("a,b\n", column="b"), "fail", "x was not found: stdout has nothing under 'b'"),
            (taking("a,b\n1,2\n", column="speed"), "fail",
             "x was not found: stdout has no column 'speed'"),
            (taking("a: 1", key="b"), "fail", "x was not found: stdout has no key 'b'"),
            (taking("a: null", key="a"), "fail",
             "x was not found: stdout:1: 'a' holds nothing, not a number or text"),
            (printing("x = nan", values=X), "fail", "x is NaN"),
            (taking("1\nnan\n2", pattern=".+", take="max"), "fail", "x is NaN"),
            (taking("1\nnan\n0", pattern=".+", take="min"), "fail", "x is NaN"),
            (taking("1\n****\n2", pattern=".+", take="max"), "fail",
             "x has no max: '****' in stdout is not a number"),
            (printing("x = 0", values={**X, "y": "x / x"}), "fail", "y is NaN, with x = 0"),
        ])

    def test_assertions(self):
        def asserting(check, x="41"):
            return printing(f"x = {x}", values={**X, "half": "x / 2"} if x == "41" else X,
                            **{"assert": [check]})
        self.expect([
            (asserting("x > 40 and half < 21"), "pass"),
            (asserting("x > 40 and half < 20"), "fail",
             "x > 40 and half < 20 is false, with x = 41, half = 20.5"),
            (asserting({"that": "x < 0", "when": "x < 41"}), "pass"),
            (asserting({"that": "x < 0", "when": "x < 42"}), "fail", "x < 0 is false, with x = 41"),
            (asserting({"value": "x", "equals": 40}), "fail", "x is 41, not 40"),
            (asserting({"value": "x", "equals": 40, "absolute_tolerance": 1}), "pass"),
            (asserting({"value": "x", "equals": 40, "tolerance": 0.03}), "pass"),
            (asserting({"value": "x", "equals": 40, "tolerance": 0.02}), "fail",
             "x is 41, not 40 (off by 1; the limit is 0.8)"),
            (asserting({"value": "x", "equals": "done"}, "done"), "pass"),
            (asserting({"value": "x", "equals": 0}, "done"), "fail", "x is 'done', not 0"),
            (asserting({"value": "x", "equals": 12345678901234567890}, "12345678901234567891"),
             "fail", "x is '12345678901234567891', not '12345678901234567890'"),
            (asserting("x - 41"), "broken",
             "'x - 41' is not true or false; compare it with something"),
            (asserting({"value": "x"}), "broken",
             "an assertion needs 'that', or 'value' and 'equals'"),
            (asserting({"that": "x > 0", "tolerance": 1}), "broken",
             "'tolerance' does not apply beside 'that'"),
        ])

    def test_an_assertion_that_no_case_reaches_is_an_error(self):
        text = "- {test_name: t, command: 'true', matrix: {n: [1, 2]}, assert: [%s]}\n"
        self.run_text(text % "{that: n > 1, when: n == 2}", status=0)
        self.assertIn("t.yml:2: 'n == 3' holds in no case",
                      self.run_text(text % "{that: n > 1, when: n == 3}", status=2).stdout)

    def test_comparing_a_nan_fails_even_under_not(self):
        done = self.run_entries([printing("x = 0", test_name="a", values=X,
                                          **{"assert": "not x / x > 1"})], status=1)
        self.assertRegex(problems(done.rows["a"])[0], "NaN.*with x = 0")

    def test_an_unknown_name_is_found_without_running(self):
        done = self.run_entries([{"test_name": "a", "command": "touch {root}/ran", "values": X,
                                  "assert": ["x < limit"]}], status=2)
        self.assertRegex(problems(done.rows["a"])[0], r"^t\.yml:2: .*limit")
        self.assertFalse((self.folder / "ran").exists())

    def test_reasons_are_shown_and_may_be_required(self):
        def entry(**more):
            return printing("x = 1", values=X, reason="of the case",
                            **{"assert": [{"value": "x", "equals": 2, **more}]})
        self.write({"ttkit.ini": "[workflow]\nrequire_reason = yes\n"})
        done = self.expect([
            (entry(), "broken", "'equals' needs a 'reason', as require_reason is set"),
            (entry(reason="of the check"), "fail", "x is 1, not 2"),
            ({"command": "true", "integration_tests": [{"test_outputs": [
                {"file": "stdout", "validations": [{"type": "reference", "file": "a"}]}]}]},
             "broken", "'reference' needs a 'reason', as require_reason is set")])
        self.assertIn("of the check", done.stdout)


class AcrossTest(WorkflowTest):
    def judge(self, cases):
        """Each case is the values for n = 1, 2, 4..., the check, and the result."""
        self.write({"pick": '#!/bin/sh\nn=$1\nwhile [ $n -gt 1 ]; do n=$((n / 2)); shift; done\n'
                            'echo "x = $2"\n'})
        done = self.run_entries([
            {"test_name": f"t{number}", "command": f"./pick ${{n}} {values}", "values": X,
             "matrix": {"n": [2 ** power for power in range(len(values.split()))]},
             "across": [{"value": "x", "over": "n", "expect": expect, **more}]}
            for number, (values, expect, more, _) in enumerate(cases)])
        rows = {name.split(":")[0]: row for name, row in done.rows.items() if ":" in name}
        for number, case in enumerate(cases):
            with self.subTest(case=case):
                self.assertEqual(rows[f"t{number}"]["result"], case[-1], rows[f"t{number}"])
        return rows

    def test_shrinks_and_settles(self):
        self.judge([
            ("4 -2 1", "shrinks", {}, "pass"), ("4 2 -3", "shrinks", {}, "fail"),
            ("4 2 2", "shrinks", {}, "fail"), ("4 2 2", "shrinks", {"strict": False}, "pass"),
            ("4 1.9 0.9", "shrinks", {"ratio": 0.5}, "pass"),
            ("4 2 1", "shrinks", {"ratio": 0.5}, "fail"),
            ("0.9 0.225 0.05625", "shrinks", {"order": 2}, "pass"),
            ("16 4 1.1", "shrinks", {"order": 2}, "fail"),
            ("1 1e-16 2e-16", "shrinks", {"order": 2, "floor": 1e-14}, "pass"),
            ("1e-16 1", "shrinks", {"floor": 1e-14}, "fail"), ("0 0", "shrinks", {}, "fail"),
            ("1 4 2", "shrinks", {"when": "n >= 2"}, "pass"),
            ("inf 1", "shrinks", {}, "fail"), ("1 nan", "shrinks", {"floor": 1}, "fail"),
            ("b a", "shrinks", {}, "fail"), ("2 ''", "shrinks", {}, "fail"),
            ("26 14 11", "settles", {"order": 2}, "pass"),
            ("26 14 8", "settles", {"order": 2}, "fail"),
            ("3 2 1", "settles", {}, "fail"), ("2 1", "settles", {}, "broken"),
            ("2 1", "shrinks", {"when": "n > 9"}, "broken"),
            ("2 1", "shrinks", {"value": "y"}, "broken"),
            ("2 1", "shrinks", {"over": "m"}, "broken"),
            ("2 1", "shrinks", {"tolerance": 0.1}, "broken"),
        ])

    def test_agrees_and_differs(self):
        rows = self.judge([
            ("1 1.1 0.9", "agrees", {"absolute_tolerance": 0.15}, "fail"),
            ("1 1.1 0.9", "agrees", {"absolute_tolerance": 0.25}, "pass"),
            ("100 101", "agrees", {"tolerance": 0.01}, "pass"), ("100 101", "agrees", {}, "fail"),
            ("a a", "agrees", {}, "pass"), ("a b a", "agrees", {}, "fail"),
            ("0 a", "agrees", {}, "fail"),
            ("18446744073709551615 18446744073709551614", "agrees", {}, "fail"),
            ("nan nan", "agrees", {}, "fail"), ("nan 1", "differs", {}, "fail"),
            ("1 2 3", "differs", {"absolute_tolerance": 0.5}, "pass"),
            ("1 2 1", "differs", {}, "fail"),
            ("1 1.001", "differs", {"tolerance": 0.01}, "fail"), ("a b", "differs", {}, "pass"),
        ])
        self.assertEqual(problems(rows["t0"]), [
            "x does not agree: 0.9 with n=4, 1.1 with n=2 (apart by 0.2; the limit is 0.15)"])

    def test_what_stands_where_a_number_should_neither_agrees_nor_differs(self):
        for printed, rule, result in (
                (["**", "**"], {"expect": "agrees"}, "fail"),
                (["", ""], {"expect": "agrees"}, "fail"),
                (["NaNQ", "NaNQ"], {"expect": "agrees", "tolerance": 0.1}, "fail"),
                (["1.5", "diverged"], {"expect": "differs"}, "fail"),
                (["1234", "12ab"], {"expect": "differs"}, "pass"),
                (["optimal", "optimal"], {"expect": "agrees"}, "pass")):
            self.write({f"{n}.txt": f"x={text}\n" for n, text in enumerate(printed)})
            done = self.run_entries([{
                "test_name": "t", "command": "cat {root}/${n}.txt", "matrix": {"n": [0, 1]},
                "values": {"x": {"pattern": "x=(.*)"}},
                "across": [{"value": "x", "over": "n", **rule}] * 2}])
            self.assertEqual(done.results[f"t:x_{rule['expect']}_over_n~2"], result, printed)

    def test_a_failed_convergence_prints_its_table(self):
        rows = self.judge([("16 4 2", "shrinks", {"order": 2}, "fail")])
        self.assertEqual(rows["t0"]["findings"][0]["detail"], """\
n                  x     ratio   order
1         1.6000e+01
2         4.0000e+00      0.25    2.00
4         2.0000e+00       0.5    1.00  <- the order is below 2
""")

    def test_it_pulls_in_its_members_for_each_setting_of_the_other_axes(self):
        done = self.run_text("""\
- test_name: m
  command: echo
  matrix: {n: [1, 2], p: [-1, 0, 1]}
  values: {e: n ^ p}
  across: [{value: e, over: n, expect: shrinks, when: p != 0}]
""", "-k", "shrinks", status=1)
        self.assertEqual(sorted(done.results), ["m:e_shrinks_over_n", "m[n=1,p=-1]", "m[n=1,p=1]",
                                                "m[n=2,p=-1]", "m[n=2,p=1]"])
        self.assertEqual(problems(done.rows["m:e_shrinks_over_n"]), [
            "e does not shrink as it should over n at p=1: from 1 to 2, the ratio is not below 1"])

    def test_invariants_catch_a_bug_that_a_fixed_tolerance_lets_through(self):
        if not shutil.which("cc"):
            self.skipTest("cc is not installed")
        example = SOURCE / "data/examples/convergence"
        self.write({path.name: path.read_text() for path in example.iterdir()})
        self.assertEqual(set(self.ttrun().results.values()), {"pass"})
        self.write({"heat.c": self.read("heat.c").replace("u[0] = u[1]", "u[0] = u[2]")})
        done = self.ttrun(status=1)
        self.assertEqual(done.results["one_grid"], "pass")
        self.assertRegex(problems(done.rows["refined[cells=256]"])[0],
                         r"^abs\(after / before - 1\) < 1e-12 is false")
        self.assertEqual(done.results["refined:error_shrinks_over_cells"], "fail")
        self.assertRegex(done.stdout, r"256 .* (0\.9|1\.0)\d  <- the order is below 1\.9")


class TallyTest(WorkflowTest):
    def test_tally(self):
        words = {"pass": r"\bPASS\b", "fail": r"\bFAIL\b"}
        sums = {"pass": r"(\d+) passed", "fail": r"(\d+) failed"}
        done = self.expect([
            (printing("PASS a\nPASS b\nFAILURES: none\n", tally=words), "pass"),
            (printing("PASS a\nFAIL b\n", tally=words), "fail", "1 failed and 1 passed"),
            ({"command": "sh -c 'echo PASS; echo FAIL >&2'", "tally": words}, "fail",
             "1 failed and 1 passed"),
            (printing("", tally=words), "fail", "0 passed, fewer than 1"),
            (printing("PASS\n", tally={**words, "minimum": 2}), "fail", "1 passed, fewer than 2"),
            (printing("7 passed, 0 failed\n5 passed, 0 failed\n", tally=sums), "pass"),
            (printing("7 passed, 2 failed\n", tally=sums), "fail", "2 failed and 7 passed"),
            (printing("PASS\n", tally={"pass": "PASS"}), "broken",
             "a tally needs 'fail' or 'minimum'"),
        ])
        self.assertEqual(done.rows["t5"]["assertions"], {"passed": 12, "failed": 0})
        self.assertEqual(done.rows["t1"]["findings"][0]["detail"], "stdout:2: FAIL b\n")

    def test_every_count_of_failures_on_a_line_is_added(self):
        def tallying(text, fail, passes=r"(\d+) passed"):
            return printing(text, tally={"pass": passes, "fail": fail})
        either, both = r"(\d+) failed|(\d+) errors", r"failures=(\d+), errors=(\d+)"
        two = ("fail", "2 failed and 5 passed")
        self.expect([
            (tallying("5 passed, 0 failed, 2 errors", either), *two),
            (tallying("5 passed, 0 failed, 0 errors", either), "pass"),
            (tallying("5 passed, failures=0, errors=2", both), *two),
            (tallying("2 passed, 0 failed; 3 passed, 2 failed", r"(\d+) failed"), *two),
            (tallying("5 passed, 0 failed", r"(\d+) (failed|errors)"), "pass"),
            (tallying("5 passed, 0 failed, CRASH CRASH", r"(\d+) failed|CRASH"),
             "fail", "1 failed and 5 passed"),
            (tallying("0 of 5 passed", either, r"(\d+) of (\d+) passed"),
             "fail", "0 passed, fewer than 1"),
        ])


class UnlistedTest(WorkflowTest):
    def test_files_that_nothing_runs(self):
        self.write({"ttkit.ini": "[workflow]\ntest_files = tests/test_*\n",
                    **{f"tests/test_{name}.py": "" for name in ("a", "b", "c", "d", "mpi",
                                                                "lost")}})
        text = """\
- {test_name: a, command: "python3 {root}/tests/test_a.py", covers: [tests/test_d.*]}
- {test_name: b, command: "run --file=tests/test_${x}.py", matrix: {x: [b, c]}}
not_run:
  tests/test_mpi*: needs a launcher
"""
        self.assertEqual(self.run_text(text, "--unlisted", status=1).stdout,
                         "tests/test_lost.py: no case runs it\n"
                         "tests/test_mpi.py: not run: needs a launcher\n"
                         "test files: 4 run, 1 excused, 1 unlisted\n")
        (self.folder / "tests/test_lost.py").unlink()
        self.run_text(text, "--unlisted", status=0)
        self.assertIn("t.yml:6: 'tests/gone' excuses no file",
                      self.run_text(text + "  tests/gone: old\n", "--unlisted", status=1).stdout)
        self.write({"ttkit.ini": ""})
        self.assertIn("test_files", self.run_text(text, "--unlisted", status=2).stderr)
