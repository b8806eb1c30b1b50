"""Advice passes round-off and no more, in every shape of file, and names the changes among it."""

import json
import random
import shlex
import struct

from harness import ProgramTest


def field(rows=40, seed=0, noise=0.0, off=None, separator=" "):
    """Vectors whose last component is round-off.  `off` is a relative change in row 7."""
    values, errors = random.Random(1), random.Random(seed)
    lines = []
    for row in range(1, rows + 1):
        x = values.uniform(1, 2) * (1 + (off if off and row == 7 else 0))
        lines.append(separator.join([str(row), f"{x * (1 + errors.uniform(-noise, noise)):.14e}",
                                     f"{errors.uniform(-1e-16, 1e-16):.6e}"]) + "\n")
    return "".join(lines)


class AdviceTest(ProgramTest):
    def diff(self, standard, actual, *options, status=1):
        self.write({"old": standard, "new": actual})
        return self.call("ttdiff", *options, "old", "new", status=status)

    def advice(self, standard, actual, *options):
        return json.loads(self.diff(standard, actual, "--json", "-", *options).stdout).get("advice")

    def assert_advises(self, advised, standard, noisy, wrong, *options):
        words = self.advice(standard, noisy, *options)["options"]
        self.assertEqual(shlex.join(words), advised)
        self.diff(standard, noisy, *options, *words, status=0)
        self.diff(standard, wrong, *options, *words)


class Texts(AdviceTest):
    def test_a_short_number_gets_no_last_digit(self):
        self.assert_advises("-t '^x{WORD 2}{REL 2e-5}{EXACT INTEGERS}'", "x 0.123457\nx 0.5\n",
                            "x 0.123456\nx 0.5\n", "x 0.123457\nx 0.6\n")

    def test_a_count_stays_exact(self):
        old = "a 1.500000\nb 2.500000\nc 3.500000\nd 4.500000\nevents 2500000\n"
        self.assert_advises("-r 2e-5 --exact-integers", old, old.replace(".500000", ".500010"),
                            old.replace("2500000", "2500012"))

    def test_a_residual_does_not_loosen_the_energy(self):
        log = "total {}\nkinetic {}\nexchange {}\nlocal {}\nresidual {}\nchange {}\n".format
        rest = "2.3456789012345", "-3.4567890123456", "-1.5678901234567", "4.5103E-16", "1.421E-15"
        self.assert_advises(
            "-a 9e-15 -r 6e-13 --exact-integers", log("-7.1234567890123", *rest),
            log("-7.1234567890126", "2.3456789012349", "-3.4567890123459", "-1.5678901234571",
                "4.5106E-16", "-3.020E-15"), log("-7.1234567990123", *rest))

    def test_tiny_round_off_is_judged_by_its_block(self):
        block = " displacements\n 1 2.5E-02 -4.2E-02\n 2 {} -8.7E-01\n".format
        self.assert_advises("--scaled 3e-19", block("5.959374E-20"), block("1.822671E-19"),
                            block("1.0E-12"))

    def test_a_value_in_another_column_is_a_change(self):
        said = self.diff("id\tdebit\tcredit\n1\t\t300\n", "id\tdebit\tcredit\n1\t300\t\n").stderr
        self.assertTrue(said.endswith("ttdiff: this looks like a real change\n"), said)

    def test_an_outlier_is_named_and_the_rest_gets_a_setting(self):
        old, new = field(), field(seed=1, off=1e-7)
        before, after = (text.splitlines()[6].split()[1] for text in (old, new))
        self.assertEqual(
            self.diff(old, new).stderr.split("\n", 2)[2],
            "ttdiff: this looks like a real change\n"
            "ttdiff: 40 differences are noise (noise around zero) and pass with: --scaled 2e-16\n"
            "ttdiff: or with these lines at the end of the config:\n"
            "  # the tolerance is twice the largest error, rounded up\n"
            "  [scaled_tolerance]\n  old:2e-16\n"
            f"ttdiff: this one is not noise: line 7, word 2: {before} became {after}\n")
        advice = self.advice(old, new)
        self.assertEqual((advice["noise"], advice["options"], advice["config"]), ([], [], []))
        self.assertEqual((advice["partial"]["noise_count"], advice["partial"]["change_count"]),
                         (40, 1))
        self.assertEqual(self.diff(old, new, *advice["partial"]["options"]).stdout.count("\n+7"), 1)

    def test_the_same_error_is_noise_among_its_like(self):
        self.assertIn("general drift",
                      self.advice(field(), field(seed=1, noise=1e-7, off=1e-7))["noise"])

    def test_a_new_line_among_noise(self):
        partial = self.advice(field(), "warning\n" + field(seed=1))["partial"]
        self.assertEqual((partial["noise_count"], partial["changes"]), (40, ["line 1"]))

    def test_a_ruler_may_grow_with_its_column(self):
        old, new = " x   | y\n-----+--\n 1.5 | t\n", " x    | y\n------+--\n 1.50 | t\n"
        self.assertIn("the width of a table", self.advice(old, new, "-r1e-9")["noise"])
        self.assertEqual(self.advice("-----\n", "------\n")["noise"], [])

    def test_a_rule_covers_no_integer_however_far_down(self):
        text = ("x {}\n" + "filler line\n" * 20000 + "x {}\n").format
        self.assert_advises("-t '^x{WORD 2}{REL 2e-5}{EXACT INTEGERS}'", text(1.00001, 7000000),
                            text(1.00002, 7000000), text(1.00002, 7000001))

    def test_a_large_text_hides_no_change_behind_its_sample(self):
        old, new = field(20000), field(20000, seed=1, noise=1e-12).splitlines(keepends=True)
        self.assertTrue(self.advice(old, "".join(new))["options"])
        for line in "1500 9.5e+00 0.0\n", new[1499].replace("1500", "1501", 1):
            advice = self.advice(old, "".join(new[:1499] + [line] + new[1500:]))
            self.assertEqual(advice["options"], [])
            self.assertEqual(advice["partial"]["change_count"], 1)
            self.assertIn("line 1500, word", advice["partial"]["changes"][0])


class Content(AdviceTest):
    def test_columns_of_a_table_get_their_own_rules(self):
        old, new, wrong = ("n,x,z\n" + field(separator=",", **how) for how in (
            {}, {"seed": 1, "noise": 1e-12}, {"seed": 1, "noise": 1e-12, "off": 1e-7}))
        self.assert_advises("-t '{COLUMN x}{REL 2e-12}{EXACT INTEGERS}' -t '{COLUMN z}{ABS 4e-16}'",
                            old, new, wrong, "--format", "csv")
        self.assertRegex(self.advice(old, wrong, "--format", "csv")["partial"]["changes"][0],
                         r"^row 7, column x: 1\.\d+e\+00 became 1\.\d+e\+00$")

    def test_paths_of_a_tree_get_their_own_rules(self):
        def tree(energy, force, steps=3000000):
            return json.dumps({"steps": steps, "runs": [{"e": energy}, {"e": 2.5}],
                               "force": [1.5, force]})

        old = tree(1.2500000001, 1e-20)
        self.assert_advises("-t '{PATH force[*]}{ABS 6e-20}' "
                            "-t '{PATH runs[*].e}{REL 5e-10}{EXACT INTEGERS}'", old,
                            tree(1.2500000004, 4e-20), tree(1.2500000001, 1e-20, 3000001),
                            "--format", "json")
        partial = self.advice(old, tree(1.26, 4e-20), "--format", "json")["partial"]
        self.assertEqual(partial["changes"], ["runs[0].e: 1.2500000001 became 1.26"])

    def test_an_outlier_of_an_array_is_named_by_its_indices(self):
        header = b"{'descr': '<f8', 'fortran_order': False, 'shape': (2, 2), }".ljust(117) + b"\n"
        start = b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header
        old, new = (start + struct.pack("<4d", 1.5, *middle, 3.0)
                    for middle in ((1e-18, 2.5), (3e-17, 2.6)))
        partial = self.advice(old, new)["partial"]
        self.assertEqual(partial["options"], ["-t", "{PATH array}{ABS 6e-17}"])
        self.assertEqual(partial["changes"], ["array[1,0]: 2.5 became 2.6"])

    def test_a_large_table_is_called_noise_or_nothing(self):
        old, new = ("n,x,z\n" + field(60000, separator=",", **how)
                    for how in ({}, {"seed": 1, "noise": 1e-12}))
        wrong = new.replace("\n1500,1.", "\n1500,2.")
        self.assert_advises("-a 4e-16 -r 3e-12 --exact-integers", old, new, wrong,
                            "--format", "csv")
        self.assertIsNone(self.advice(old, wrong, "--format", "csv"))

    def test_an_outlier_in_a_large_table_is_no_drift(self):
        rows = [1 + row / 1e5 for row in range(130000)]

        def table(error):
            return "x\n" + "".join(f"{x * (1 + error(i)):.15f}\n" for i, x in enumerate(rows))
        old = table(lambda i: 0)
        self.assertIsNone(self.advice(old, table(lambda i: 1e-12 if i else 1e-7),
                                      "--format", "csv"))
        self.assertIn("general drift", self.advice(old, table(lambda i: 1e-7 * (i % 7 - 3)),
                                                   "--format", "csv")["noise"])

    def test_tables_in_directories(self):
        self.write({"a/t.csv": "x\n1.00001\n", "b/t.csv": "x\n1.00002\n"})
        self.assertIn("ttdiff: t.csv: it passes with: -t '{COLUMN x}{REL 2e-5}{EXACT INTEGERS}'\n",
                      self.call("ttdiff", "a", "b", status=1).stderr)


class Sandbox(ProgramTest):
    def test_a_test_that_prints_its_sandbox_is_told_of_writedir(self):
        self.write({"prog": '#!/bin/sh\necho "reading $PWD/in.txt"\n'})
        self.call("ttrun", "--init", "app", "--run", "./prog")
        self.assertIn("stdout:{INTERNAL writedir}{REPLACE <sandbox>}\n",
                      self.ttrun(status=1).stdout)
