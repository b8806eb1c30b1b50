"""The plots and pictures of the HTML report: they show what the check itself judged."""

import json
import math
import random
import re
import struct

from page import PageTest, table

DEFAULTS = {"type": "reference", "file": "ref.csv"}


def rows(values, separator=" ", header="step energy"):
    return header.replace(" ", separator) + "\n" + "".join(
        f"{row}{separator}{value!r}\n" for row, value in enumerate(values))


def npy(values, shape):
    header = f"{{'descr': '<f8', 'fortran_order': False, 'shape': {shape}}}".ljust(117) + "\n"
    return b"\x93NUMPY\1\0" + struct.pack(f"<H118s{len(values)}d", 118, header.encode(), *values)


def workflow(name, output, validation):
    return json.dumps({"applications": [{
        "test_name": name, "command": f"cp {{root}}/{name}.in {output}",
        "integration_tests": [{"test_outputs": [{"file": output, "validations": [validation]}]}]}]})


class PlotTest(PageTest):
    def findings(self):
        """The finding of each test that has plots."""
        return {name: found for name, findings in self.data().items() for found in findings
                if "plots" in found}

    def as_text(self, name, standard, actual, absolute, relative):
        self.plain(name, "txt", rows(standard), rows(actual), absolute, relative)
        return f"{name}:t", lambda s, _: max(absolute, relative * abs(s))

    def as_csv(self, name, standard, actual, absolute, relative):
        self.plain(name, "csv", rows(standard, ","), rows(actual, ","), absolute, relative)
        return f"{name}:t", lambda s, _: max(absolute, relative * abs(s))

    def as_json(self, name, standard, actual, absolute, relative):
        sides = [json.dumps({"energy": values}) for values in (standard, actual)]
        self.plain(name, "json", *sides, absolute, relative)
        return f"{name}:t", lambda s, _: max(absolute, relative * abs(s))

    def as_check(self, name, standard, actual, absolute, relative):
        kind, limit = self.chance.choice([
            (f"Absolute; @Precision {absolute}", lambda s, a: absolute),
            (f"Relative; @Precision {relative}", lambda s, a: relative * min(abs(s), abs(a))),
            (f"RelativeAndAbsolute; @Precision {relative} {absolute}",
             lambda s, a: max(absolute, relative * min(abs(s), abs(a)))),
            (f"Mixed; @Precision {relative} {absolute}",
             lambda s, a: min(absolute, relative * min(abs(s), abs(a))))])
        column = self.chance.choice(["2", "'energy'"])
        self.write({f"{name}.check": f"@TestType {kind}; @Test '{name}.res' '{name}.ref' {column};",
                    f"{name}.ref": rows(standard), f"{name}.res": rows(actual)})
        return f"{name}.check", limit

    def as_workflow(self, name, standard, actual, absolute, relative):
        self.write({f"{name}.ref.csv": rows(standard, ","), f"{name}.in": rows(actual, ","),
                    f"{name}.workflow.yml": workflow(name, "out.csv", {
                        "type": "reference", "file": f"{name}.ref.csv", "tolerance": relative,
                        "absolute_tolerance": absolute})})
        return name, lambda s, a: absolute + relative * abs(a)

    def plain(self, name, suffix, standard, actual, absolute, relative):
        output = f"{name}.{suffix}"
        self.suites += (f"[tests.{name}]\neach = t.job\nrun = cp {{root}}/{name}.in {output}\n"
                        f"compare = {output}={name}.ref\n")
        self.rules += (f"[floating_point_tolerance]\n{name}:{absolute}\n"
                       f"[relative_float_tolerance]\n{name}:{relative}\n")
        if suffix != "txt":
            self.rules += f"[compare_format]\n{name}:{suffix}\n"
        self.write({f"{name}.ref": standard, f"{name}.in": actual, "t.job": "",
                    "ttkit.ini": self.suites, "ttkit.rules": self.rules})

    def test_every_plot_has_the_count_and_the_limits_of_its_check(self):
        self.chance = chance = random.Random(17)
        self.suites = self.rules = ""
        cases = {}
        for index in range(40):
            standard = [chance.uniform(-9, 9) for _ in range(chance.choice([3, 40, 900]))]
            actual = [value + chance.choice([0, 1, -1]) * 10 ** chance.uniform(-7, -1)
                      for value in standard]
            actual[chance.randrange(len(actual))] += 1
            make = [self.as_text, self.as_csv, self.as_json, self.as_check,
                    self.as_workflow][index % 5]
            name, limit = make(f"c{index}", standard, actual,
                               *chance.choices([0.0002, 0.003, 0.01], k=2))
            cases[name] = (standard, actual, limit)
        results = self.report().rows
        findings = self.findings()
        self.assertEqual(set(findings), set(cases))
        for name, (standard, actual, limit) in cases.items():
            with self.subTest(name):
                (plot,) = findings[name]["plots"]
                pairs = list(zip(standard, actual))
                failures = sum(abs(s - a) > limit(s, a) for s, a in pairs)
                self.assertIn(plot["name"], ["energy", "energy[*]"])
                self.assertEqual((plot["count"], plot["offences"]), (len(pairs), failures))
                for _, _, s, a, error, shown_limit, offends in plot["points"]:
                    self.assertIn((s, a), pairs)
                    self.assertAlmostEqual(shown_limit / limit(s, a), 1, places=4)
                    self.assertEqual(offends, abs(s - a) > limit(s, a))
                    self.assertAlmostEqual(error, abs(s - a), places=4)
                worst = max(pairs, key=lambda pair: abs(pair[0] - pair[1]) / limit(*pair))
                self.assertIn(list(worst), [point[2:4] for point in plot["points"]
                                            if point[0] == plot["worstRow"]])
                self.assertEqual(self.counted_by_check(results[name]), failures)

    def counted_by_check(self, result):
        (finding,) = [found for found in result["findings"] if found["result"] == "fail"]
        counted = re.search(r"(\d+) (of \d+ )?values", finding["detail"])
        return int(counted[1]) if counted else finding["detail"].count("(error ")

    def test_default_tolerances_of_a_workflow_fail_where_the_plot_turns_red(self):
        standard = [1e-9 * (row + 1) for row in range(50)]
        actual = [value + 1e-20 * 1.5 ** row for row, value in enumerate(standard)]
        self.write({"ref.csv": rows(standard, ","), "t.in": rows(actual, ","),
                    "t.workflow.yml": workflow("t", "out.csv", DEFAULTS)})
        result = self.report().rows["t"]
        (plot,) = self.plots()
        red = [point[0] for point in plot["points"] if point[6]]
        self.assertEqual(len(red), self.counted_by_check(result))
        self.assertEqual(red[0], int(re.search(r"row (\d+)", self.texts(".detail")[0])[1]))
        self.assertGreater(red[0], 10)

    def test_a_check_plots_formulas_interpolation_and_all_columns(self):
        self.write({"a.check": "@Precision 0.1; @Test 'r' 's' '2*$2'; @Test 'r' 's';"
                               "@Interpolation Linear using 't'; @Test 'r' 'coarse' 'y';",
                    "r": "t y\n0 0\n1 1\n2 2.0625\n4 5\n", "s": "t y\n0 0\n1 1\n2 2\n4 4\n",
                    "coarse": "t y\n0 0\n4 4\n"})
        self.report()
        found = [plot for finding in self.data()["a.check"] for plot in finding["plots"]]
        self.assertEqual([(plot["name"], plot.get("abscissa"), plot["offences"],
                           [point[2] for point in plot["points"]]) for plot in found],
                         [("2*$2", None, 2, [0, 2, 4, 8]), ("y", "t", 1, [0, 1, 2, 4]),
                          ("y", None, 1, [0, 1, 2, 4])])

    def test_an_area_has_curves_but_no_limit(self):
        self.write({"a.check": "@TestType Area interpolation Linear using 't'; @Test 'r' 's' 'y';",
                    "r": "t y\n0 0\n1 1\n2 3\n4 5.5\n", "s": "t y\n0 0\n4 4\n"})
        self.report()
        self.assertEqual([point[2:4] for point in self.plots()[0]["points"]],
                         [[0, 0], [1, 1], [2, 3], [4, 5.5]])
        self.assertEqual(self.texts(".offends, .key.limit"), [])
        self.assertEqual(self.texts("figcaption"), [
            "The check limits the area between the curves, and not single values; "
            "the worst, at line 5, is ringed."])

    def test_a_table_with_a_warning_units_and_a_nan_is_one_plot(self):
        def text(header, last):
            return f"{header}0 1.0\n1 2.0\n2 3.0\nWARNING: lost atoms\n3 4.0\n4 {last}\n5 6.0\n"
        self.make_suite({"named": [text("time (s) energy (J)\n", last) for last in ("5.0", "nan")],
                         "bare": [text("", last) for last in ("5.0", "nan")]})
        self.report()
        self.assertEqual({name: [(plot["name"], plot["abscissa"], plot["count"])
                                 for plot in found["plots"]]
                          for name, found in self.findings().items()},
                         {"app:named": [("energy", "time", 6)],
                          "app:bare": [("column 2", "column 1", 6)]})
        self.search("app:named")
        self.assertEqual(self.texts(".key.unplaced"), ["NaN"])
        self.assertEqual(len(self.texts("path.unplaced")), 2)
        self.assertEqual(self.texts("circle"), [])
        self.assertIn("the worst, at line 7, is 5 → NaN.", self.texts("figcaption")[0])

    def test_blocks_under_different_titles_are_different_plots(self):
        def text(scale):
            return "".join(f"\n {title} for set A\n\n" + table([scale, 2 * scale, 3 * scale])[12:]
                           for title in ("forces", "stresses"))
        self.make_suite({"t": (text(1.0), text(2.0))})
        self.report()
        self.assertEqual([(plot["name"], plot["count"]) for plot in self.plots()],
                         [("forces for set A, column 2", 3), ("stresses for set A, column 2", 3)])

    def red_pixels(self):
        return self.browser.evaluate("""{
            const canvas = document.querySelectorAll('#tests canvas')[2], {width, height} = canvas;
            const data = canvas.getContext('2d').getImageData(0, 0, width, height).data;
            [...Array(width * height).keys()].filter(at => data[4 * at + 3] === 255)
                .map(at => [Math.floor(at / width), at % width])
        }""")

    def test_a_two_dimensional_array_gets_a_picture_in_every_format(self):
        standard = range(300 * 50)
        actual = [value + 1e-9 for value in standard]
        actual[201 * 50 + 7] += 0.5
        actual[10 * 50 + 49] = math.nan
        self.make_suite({"t": ("", "")})
        self.suites = self.rules = ""
        self.plain("p", "npy", "", "", 0.01, 0)
        self.write({"w.workflow.yml": workflow("w", "out.npy", {
                        "type": "reference", "file": "w.npy", "tolerance": 1e-6,
                        "absolute_tolerance": 0.01}),
                    "t/config.app": "[compare_format]\nstdout:npy\n"})
        for array, names in [(standard, ["p.ref", "w.npy", "t/stdout.app"]),
                             (actual, ["p.in", "w.in", "t/stdin.app"])]:
            for name in names:
                (self.folder / name).write_bytes(npy(array, (1, 300, 50)))
        self.report()
        for name in ("app:t", "p:t", "w"):
            with self.subTest(name):
                self.search(name)
                self.assertEqual(self.texts(".picture .panel > strong"),
                                 ["standard", "actual", "error"])
                self.assertEqual(self.red_pixels(), [[10 // 4, 49], [201 // 4, 7]])
                self.assertIn("300 × 50: 2 of 15,000 values out of tolerance; [10,49] is furthest "
                              "past its limit, which is 0.01.", self.texts("figcaption")[0])

    def test_so_does_a_list_of_lists(self):
        self.make_suite({"t": ('{"k": [[1, 2, 3], [4, 5]]}', '{"k": [[1, 2, 3], [4.5, 5]]}')},
                        config="[compare_format]\nstdout:json\n")
        self.report()
        self.open_tests()
        self.assertEqual(self.red_pixels(), [[1, 0]])
