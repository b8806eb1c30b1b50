"""A workflow's references and single values go through the one comparison."""

from workflows import WorkflowTest, problems


def comparing(name, **keys):
    rule = {"type": "reference", "file": f"ref/{name}", **keys}
    return {"test_name": name, "command": f"cp {{root}}/new/{name} .",
            "integration_tests": [{"test_outputs": [{"file": name, "validations": [rule]}]}]}


class ReferenceTest(WorkflowTest):
    def results(self, names, stored, actual, **keys):
        for name in names:
            self.write({f"ref/{name}": stored, f"new/{name}": actual})
        self.done = self.run_entries([comparing(name, **keys) for name in names])
        return [self.done.results[name] for name in names]

    def test_a_tolerance_means_the_same_for_text_and_tables(self):
        for stored, actual, keys, result in [
                (1.0, 0.6, {"tolerance": 0.5}, "fail"), (0.6, 1.0, {"tolerance": 0.5}, "pass"),
                (1.0, 1.015, {"tolerance": 0.01, "absolute_tolerance": 0.01}, "pass"),
                (1.0, 1.025, {"tolerance": 0.01, "absolute_tolerance": 0.01}, "fail"),
                (1000.0, 1000.005, {"absolute_tolerance": 0.001}, "fail"),
                (1000000, 1000009, {"tolerance": 1e-5}, "pass"),
                (1000000, 1000009, {"tolerance": 1e-5, "exact_integers": True}, "fail"),
                (1.0, 1.4, {"tolerance_rules": ["{COLUMN x}{ABS 0.5}"]}, "pass"),
                (1.0, 7.0, {"ignore": "x"}, "pass"),
                (1.0, 1.4, {"scaled_tolerance": 0.5}, "pass")]:
            with self.subTest(stored=stored, actual=actual, keys=keys):
                self.assertEqual(self.results(["a.txt", "a.csv"], f"n,x\n1,{stored}\n",
                                              f"n,x\n1,{actual}\n", **keys), [result] * 2)

    def test_the_default_tolerance_never_covers_an_integer(self):
        for name, text in ("a.csv", "count\n%s\n"), ("a.json", '{"value": %s}'):
            self.assertEqual(self.results([name], text % 1000000, text % 1000009), ["fail"])
            self.assertEqual(self.results([name], text % 1000000.0, text % 1000009.0), ["pass"])

    def test_the_suite_s_rules_come_after_the_reference_s_own(self):
        self.write({"ttkit.rules": "[relative_float_tolerance]\n*.json:0.01\n"
                                   "[tolerance_rules]\n*.json:{PATH time}{IGNORE}\n"})
        texts = ['{"e": 1.0, "time": 3}', '{"e": 1.005, "time": 9}']
        self.assertEqual(self.results(["a.json", "a.yaml"], *texts), ["pass", "fail"])
        self.assertEqual(self.results(["a.json"], *texts, tolerance_rules="{PATH time}{ABS 1}"),
                         ["fail"])

    def test_a_curve_is_interpolated(self):
        texts = ["t,v\n0,0\n1,10\n2,20\n", "t,v\n0,0\n2,20\n"]
        self.assertEqual(self.results(["a.csv"], *texts, along="t"), ["fail"])
        self.assertEqual(self.results(["a.csv"], *texts, along="t", allow_fewer_rows=True),
                         ["pass"])

    def test_rules_that_leave_nothing_break_the_case(self):
        self.assertEqual(self.results(["a.txt"], "Total energy -1.0\n", "Total energy -2.0\n",
                                      rules=["^(?!total energy)"]), ["broken"])
        self.assertEqual(problems(self.done.rows["a.txt"]), [
            f"{self.folder}/ref/a.txt: the rules leave nothing of this standard, so a.txt is not "
            "checked"])

    def test_a_setting_that_applies_to_nothing_is_named(self):
        for keys, message in [
                ({"tolerance_rules": ["^E{ABS 1e-12}"]},
                 "'^E{ABS 1e-12}' decides no number of a.txt"),
                ({"rules": [" ^e"]},
                 "t.yml:2: ' ^e' can never match; take out the blank before the '^'")]:
            self.assertEqual(self.results(["a.txt"], "e 1.0\n", "e 1.1\n", tolerance=0.5, **keys),
                             ["broken"])
            self.assertEqual(problems(self.done.rows["a.txt"]), [message])
        for key, is_named in ("x", True), ("value", False):
            text = f'{{"{key}": 1.0}}'
            self.assertEqual(self.results(["a.json"], text, text, tolerance=0.5), ["pass"])
            self.assertEqual("t.yml:2: warning: the tolerance, which holds only for tolerance_keys "
                             "(value), decides no number of a.json" in self.done.stderr, is_named,
                             self.done.stderr)

    def test_approval_shows_the_cell_that_failed(self):
        self.results(["a.csv"], "x\n1.0\n", "x\n0.6\n", tolerance=0.5)
        self.assertIn("standard 1.0, actual 0.6 (error 0.4, limit 0.3)",
                      self.call("ttapprove", status=None).stdout)

    def test_advice_on_a_flaky_case_is_in_the_reference_s_keys(self):
        self.write({"ref/a.txt": "pid 1111\n", "prog": "#!/bin/sh\nn=1111\n"
                    f"mkdir {self.home}/seen && n=2222\necho pid $n >a.txt\n"})
        shown = self.run_entries([{**comparing("a.txt"), "command": "./prog"}], "--retries", "1",
                                 status=0).stdout
        self.assertRegex(shown, r"rules:\n.*\n +- '.*pid")
        self.assertNotIn("run_dependent_text", shown)


class ValueTest(WorkflowTest):
    def test_equals(self):
        def printing(text, **assertion):
            return {"command": f"echo v {text}", "values": {"v": {"pattern": r"v (\S+)"}},
                    "assert": [{"value": "v", **assertion}]}
        done = self.expect([
            (printing("1.05", equals=1, absolute_tolerance=0.1), "pass"),
            (printing("3.1", equals="3.10"), "fail", "v is '3.1', not '3.10'"),
            (printing("3.10", equals="3.10"), "pass"), (printing("3.10", equals=3.1), "pass"),
            (printing("1e5", equals=100000), "pass"), (printing("0010", equals=10), "pass"),
            (printing("-0.0", equals=0), "pass"),
            (printing("0.3306-117", equals=3.306e-118), "pass"),
            (printing("1.001", equals="1", tolerance=0.01), "pass"),
            (printing("1.5", equals=1, tolerance=0.1), "fail",
             "v is 1.5, not 1 (off by 0.5; the limit is 0.1)"),
            (printing("a", equals="a", tolerance=0.1), "broken",
             "a tolerance does not apply to the text 'a'")], "--tolerance-used")
        self.assertRegex(done.stdout, r"t0 .*uses 50% of its tolerance")
