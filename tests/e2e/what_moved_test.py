"""The summary of a difference: a line for each column, block or dataset, by its name."""

import json

from harness import ProgramTest


def thermo(change=lambda step, value: value, separator=" "):
    rows = [("Step", "Temp", "TotEng")]
    rows += [(step, "1.500000", f"{change(step, -2.25 - step / 1e4):.8f}")
             for step in range(0, 1001, 250)]
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def displacements(change=lambda value: value):
    return " displacements (vx,vy,vz) for set NALL and time  0.1000000E+01\n\n" + "".join(
        f"{node:10d} {change(node * 1.2345e-3):13.6E} {change(-node * 7.7e-2):13.6E}\n"
        for node in range(1, 11))


class WhatMoved(ProgramTest):
    def said(self, standard, actual, *options):
        self.write({"old": standard, "new": actual})
        lines = self.call("ttdiff", *options, "old", "new", status=1).stderr.splitlines()
        return [line.removeprefix("ttdiff: ") for line in lines if "→" in line or " more " in line]

    def test_one_value_is_named_by_its_column_and_row(self):
        self.assertEqual(self.said(thermo(), thermo(lambda step, x: x + (step == 250))),
                         ["TotEng at Step 250: -2.27500000 → -1.27500000"])

    def test_a_warning_inside_a_table_does_not_hide_its_header(self):
        old, new = (text.replace("\n500 ", "\nWARNING: lost atoms\n500 ")
                    for text in (thermo(), thermo(lambda step, x: x + (step == 750))))
        self.assertEqual(self.said(old, new), ["TotEng at Step 750: -2.32500000 → -1.32500000"])

    def test_a_common_factor_offset_or_sign(self):
        for change, words in ((lambda x: x * 0.999, "all ×0.999;"), (lambda x: x + 2, "all +2;"),
                              (lambda x: -x, "all change sign;")):
            line = self.said(displacements(), displacements(change))[0]
            self.assertTrue(line.startswith(f"displacements: 20 values, {words}"), line)

    def test_one_value_spoils_a_common_factor(self):
        scaled = displacements(lambda x: x * (2 if abs(x - 3.7035e-3) < 1e-9 else 0.999))
        self.assertEqual(self.said(displacements(), scaled),
                         ["displacements: 20 values, the worst at line 5, word 2: "
                          "3.703500E-03 → 7.407000E-03"])

    def test_where_a_column_starts_to_differ(self):
        for separator, options in ((" ", []), (",", ["--format=csv"]),
                                   (",", ["--format=csv", "--along=Step"])):
            old = thermo(separator=separator)
            late = thermo(lambda step, x: x + (step > 250) * 10 ** (step / 250 - 6), separator)
            early = thermo(lambda step, x: x + (0.1 if step % 500 else 0.2), separator)
            self.assertRegex(self.said(old, late, *options)[0],
                             r"^TotEng: agrees up to Step 250, then the error grows; 3 values, "
                             r"the worst at Step 1000: -2.350* → -2.34000000$")
            self.assertRegex(self.said(old, early, *options)[0],
                             r"^TotEng: differs from the first row; 5 values, the worst at Step 0")

    def test_what_comes_after_the_listed_values_of_a_table(self):
        rows = [[row, f"{1000 + row}.000000", "ok"] for row in range(300)]
        old = "n,x,state\n" + "".join("{},{},{}\n".format(*row) for row in rows)
        new = old.replace(".000000", ".000001").replace("1200.000001", "nan")
        new = new.replace("1250.000001,ok", "-1250.0,lost")
        self.assertEqual(self.said(old, new, "--format=csv")[1:], [
            "x at n 250: 1250.000000 → -1250.0", "x at n 200: 1200.000000 → nan",
            "state at n 250: ok → lost"])

    def test_the_items_of_a_list_are_one_quantity(self):
        old, new = (json.dumps({"steps": [{"dt": factor * n} for n in (1.25, 2.25, 3.25)],
                                "name": name}) for factor, name in ((1, "a"), (3, "b")))
        self.assertEqual(self.said(old, new, "--format=json"), [
            "steps[*].dt: 3 values, all ×3; the worst at steps[0].dt: 1.25 → 3.75",
            'name: "a" → "b"'])

    def test_too_many_quantities_are_counted_and_the_gravest_stay(self):
        names = [f"q{a}{b}" for a in "abcd" for b in "abcdefghij"]
        old = "".join(f"{name} 10.0\n" for name in names)
        new = old.replace("10.0", "10.1").replace("qdi 10.1", "qdi 30.0").replace("j 10.1", "j inf")
        said = self.said(old, new)
        self.assertIn("qdi at line 39: 10.0 → 30.0", said)
        self.assertIn("qdj at line 40: 10.0 → inf", said)
        self.assertRegex(said[-1], r"^and 25 more values, of q")

    def test_the_report_on_two_folders(self):
        self.write({"old/a.csv": thermo(separator=","),
                    "new/a.csv": thermo(lambda step, x: x + 0.5, ",")})
        self.assertIn("\n- `TotEng: 5 values, all +0.5; the worst at Step 0: ",
                      self.call("ttdiff", "--report", "-", "old", "new", status=1).stdout)

    def test_a_check_file(self):
        self.write({"a.check": "@Precision 1e-6;\n@Test 'a.res' 'a.ref' 2;\n",
                    "a.ref": "".join(f"{n} {n}.5\n" for n in range(1, 6)),
                    "a.res": "".join(f"{n} {(n + 0.5) * 2}\n" for n in range(1, 6))})
        self.assertRegex(self.ttrun(status=1).stdout, r"column '2': 5 values, all ×2; the worst at")
