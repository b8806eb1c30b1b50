"""Tables and trees are reviewed as texts are: in families, with the odd value in view."""

import json
import re

from harness import ProgramTest


def table(*cells):
    return "k,e\n" + "".join(f"{row},{cell}\n" for row, cell in enumerate(cells))


def tree(*cells):
    return '{"e": [' + ", ".join(cells) + "]}\n"


class ContentFamilies(ProgramTest):
    def review(self, kind, tests):
        """Return the ids of the console's groups, the largest first; ttapprove has the same."""
        self.root = self.home / kind
        self.root.mkdir()
        (self.root / "ttkit.ini").write_text(
            "[tests.t]\neach = *.in\nrun = cat {file}\ncompare = stdout={name}.ref\n")
        (self.root / "ttkit.rules").write_text(f"[compare_format]\nstdout:{kind}\n")
        for name, (standard, actual) in tests.items():
            (self.root / f"{name}.ref").write_text(standard)
            (self.root / f"{name}.in").write_text(actual)
        self.console = self.call("ttrun", cwd=self.root, status=1).stdout
        self.listing = self.call("ttapprove", "--list", cwd=self.root, status=1).stdout
        groups = {change: int(count) for count, change in re.findall(
            r"^ +(\d+) tests? .*\n +change (\w+) in ", self.console, re.M)}
        self.assertEqual(groups, {change: int(count) for change, count in re.findall(
            r"^change (\w+): stdout differs in (\d+) test", self.listing, re.M)})
        return sorted(groups, key=groups.get, reverse=True)

    def assert_stands_alone(self, usual, odd):
        for kind, write in ("csv", table), ("json", tree):
            tests = {f"t{n}": [write(*side) for side in usual(n)] for n in range(10, 14)}
            tests["odd"] = [write(*side) for side in odd]
            common, _ = self.review(kind, tests)
            self.call("ttapprove", "--change", common, cwd=self.root)
            self.assertEqual({name: (self.root / f"{name}.ref").read_text() for name in tests},
                             {name: sides[name != "odd"] for name, sides in tests.items()})

    @staticmethod
    def noise(n):
        return [f"1.{n}00001", "2.5"], [f"1.{n}00002", "2.5"]

    def test_a_real_change_among_noise(self):
        self.assert_stands_alone(self.noise, (["1.2500001", "2.5"], ["99.5", "2.5"]))

    def test_a_real_change_that_is_neither_the_worst_nor_the_largest(self):
        self.assert_stands_alone(self.noise, (["1.000", "5.000000", "900.001"],
                                              ["1.001", "5.000900", "900.003"]))

    def test_another_count(self):
        self.assert_stands_alone(lambda n: (["10", f"{n}.5"], ["20", f"{n}.5"]),
                                 (["10", "1.5"], ["3", "1.5"]))

    def test_the_odd_word_among_many(self):
        new = ['"OK"'] * 300
        new[100], new[250] = '"Ok"', '"ERROR"'
        for kind, write in ("csv", table), ("json", tree):
            self.review(kind, {"a": (write(*['"ok"'] * 300), write(*new)),
                               "b": (write(*['"ok"'] * 300), write(*new[:250], *new[:50]))})
            for view in self.console, self.listing:
                self.assertRegex(view, r'but at \D*250\]?: "?ok"? → "?ERROR"?; 300 differ')
                self.assertRegex(view, r'but at \D*100\]?: "?ok"? → "?Ok"?; 300 differ')

    def test_a_value_near_zero_before_larger_ones(self):
        self.review("csv", {name: (table("1e-18", "2.5", "3.5"), table("3e-17", "2.6", "3.7"))
                            for name in "ab"})
        self.assertIn("; 1 more near zero, at k 0: 1e-18 → 3e-17", self.listing)

    def test_one_check_of_a_file_does_not_offer_the_id_of_all_its_changes(self):
        self.write({"a.ref": "0 1.1000001 5.0\n1 2.0000001 7.0\n",
                    "a.src": "0 1.1000002 5.0\n1 2.0000002 99.0\n",
                    "a.check": "@Command 'cp a.src a.res';\n@Precision 1e-12;\n"
                               "@Test 'a.res' 'a.ref' 2 3;\n"})
        console = self.call("ttrun", "--brief", status=1).stdout
        self.assertIn("7 → 99", console)
        self.assertNotRegex(console, r"change \w{12} in")
        self.assertIn("\ncolumn 3 at row 2 (line 2): 7.0 → 99.0",
                      self.call("ttapprove", "--list", status=1).stdout)

    def test_containers_that_are_only_counted_have_no_family(self):
        tests = {name: ('{"e": 1}', json.dumps({"e": [number] * 200}))
                 for name, number in (("a", 1), ("b", 2))}
        self.assertEqual(len(self.review("json", tests)), 2)

    def test_json_has_the_summary(self):
        (self.home / "a").write_text("Loop time of 1.5\n")
        (self.home / "b").write_text("Loop time of 2.5\n")
        found = json.loads(self.call("ttdiff", "--json", "-", "a", "b", cwd=self.home,
                                     status=1).stdout)
        line = "Loop time at line 1: 1.5 → 2.5"
        self.assertEqual((found["gist"], found["summary"]), (line, [line]))
