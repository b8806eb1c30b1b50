"""Tolerance rules on tables, trees and folders."""

import json
import subprocess
import unittest

from harness import ProgramTest

PYTHON = "/usr/bin/python3"


class RulesTest(ProgramTest):
    format = None

    def diff(self, standard, actual, *options, status):
        self.write({name: text if isinstance(text, str) else json.dumps(text)
                    for name, text in (("a", standard), ("b", actual))})
        return self.call("ttdiff", "--format", self.format, *options, "a", "b", status=status)

    def places(self, *arguments):
        """Return where the two sides differ."""
        done = self.diff(*arguments, "--json=-", status=None)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        found = json.loads(done.stdout)
        self.assertEqual(found["same"], done.returncode == 0)
        return [value["where"] for value in found.get("values", [])]

    def refused(self, message, *arguments):
        self.assertEqual(self.diff(*arguments, status=2).stderr, f"ttdiff: {message}\n")


class Tables(RulesTest):
    format = "csv"

    def test_the_first_rule_that_covers_a_column_decides(self):
        sides = "t,x,y\n0,1.0,1.0\n1,2.0,2.0\n", "t,x,y\n0,1.1,1.1\n1,2.0,2.0\n"
        for pairing, row in (((), "row 1 (line 2)"), (("--key", "t"), "row t=0"),
                             (("--along", "t"), "row 1 (line 2), t=0")):
            for rules in (("-t", "{COLUMN x}{ABS 0.2}"), ("-a1", "-t", "{COLUMN y}{EXACT}"),
                          ("-t", "{COLUMN y}{ABS 0.01}", "-t", "{ABS 1}"), ("--ignore", "x")):
                with self.subTest(pairing=pairing, rules=rules):
                    self.assertEqual(self.places(*sides, *pairing, *rules), [f"{row}, column y"])

    def test_an_ignored_column_may_hold_anything_or_be_absent(self):
        for actual in ("x,host\n1,nan\n", "host,x\n,1\n", "x\n1\n"):
            self.assertEqual(self.places("x,host\n1,a\n", actual, "--ignore", "host"), [])
            self.assertEqual(self.places(actual, "x,host\n1,a\n", "--ignore", "host"), [])
        self.assertEqual(self.places("x,host\n1,a\n", "x,host\n1,a\n2,a\n", "--ignore", "host"),
                         ["row 2 (line 3)"])

    def test_each_column_has_its_own_scale_which_leaves_integers_out(self):
        standard = "x,y,n\n1000.0,1e-3,1000000\n1e-9,1e-9,0.5\n5,inf,1\n"
        actual = "x,y,n\n1000.0,1e-3,1000000\n1e-3,1e-8,0.6\n5.0001,inf,1\n"
        for options in (("--scaled", "1e-6"), ("-t", "{SCALED 1e-6}")):
            self.assertEqual(self.places(standard, actual, *options), [
                "row 2 (line 3), column y", "row 2 (line 3), column n", "row 3 (line 4), column x"])

    def test_a_column_changes_sign_as_a_whole(self):
        standard = "i,u,v\n1,0.5,0.5\n2,-0.25,1.5\n3,0,2.5\n"
        for pairing in ((), ("--key", "i"), ("--along", "i")):
            rules = *pairing, "-t", "{COLUMN u}{ANYSIGN}", "-t", "{COLUMN v}{ANYSIGN}{ABS 0.01}"
            for actual, count in (("1,-0.5,0.5\n2,0.25,1.5\n3,0,2.5", 0),
                                  ("1,0.5,-0.501\n2,-0.25,-1.5\n3,0,-2.5", 0),
                                  ("1,-0.5,0.5\n2,-0.25,1.5\n3,0,2.5", 1),
                                  ("1,0.5,-0.5\n2,-0.25,-1.5\n3,0,2.5", 1),
                                  ("1,-0.501,0.5\n2,0.25,1.5\n3,0,2.5", 1)):
                with self.subTest(pairing=pairing, actual=actual):
                    found = self.places(standard, f"i,u,v\n{actual}\n", *rules)
                    self.assertEqual(len(found), count)

    def test_integers_may_have_to_be_equal(self):
        sides = "t,n,x\n0,1000001,1.0\n1,1,1\n", "t,n,x\n0,1000002,1.001\n1,1,1.001\n"
        for pairing in ((), ("--along", "t")):
            options = *sides, *pairing, "-r", "0.01"
            self.assertEqual(self.places(*options), [])
            self.assertRegex(*self.places(*options, "--exact-integers"), "row 1.*column n")
            self.assertEqual(self.places(*options, "--exact-integers", "-t{COLUMN n}{ABS 1}"), [])

    def test_a_switch_of_the_config_can_be_turned_off(self):
        self.write({"config": "[exact_integers]\na:true\n"})
        options = "n\n100\n", "n\n101\n", "-c", "config", "-r0.1"
        self.diff(*options, status=1)
        self.diff(*options, "--no-exact-integers", status=0)

    def test_a_rule_can_keep_integers_exact(self):
        for more in [], ["--key", "t"], ["--along", "t"]:
            for rows, status in ("0,1.51\n1,700\n", 0), ("0,1.5\n1,701\n", 1):
                self.diff("t,v\n0,1.5\n1,700\n", "t,v\n" + rows, *more,
                          "-t", "{COLUMN v}{REL 0.1}{EXACT INTEGERS}", status=status)

    def test_codes_and_time_stamps_get_no_tolerance(self):
        self.assertEqual(len(self.places("a,b,c\n00501,20260301,20260301120000\n",
                                         "a,b,c\n00502,20260302,20260301120001\n", "-r0.1")), 3)

    def test_fewer_rows_pass_only_if_allowed(self):
        sides = "t,v\n0,0\n1,10\n4,0\n", "t,v\n0,0\n4,0\n", "--along", "t"
        self.assertIn("number of rows: standard 3, actual 2\n", self.diff(*sides, status=1).stdout)
        self.assertEqual(self.places(*sides, "--allow-fewer-rows"), [])
        self.write({"config": "[compare_format]\na:csv along=t allow-fewer-rows\n"})
        self.call("ttdiff", "-c", "config", "a", "b")

    def test_the_width_of_blanks_in_strings_may_be_free(self):
        self.assertEqual(self.places("s,t\na b,a b\n", "s,t\na   b,ab\n", "-b"),
                         ["row 1 (line 2), column t"])

    def test_what_cannot_apply_is_refused(self):
        table = "id,energy\n1,2.5\n"
        for message, *options in (
                ("-t:1: a: there is no column 'enrgy'; did you mean 'energy'?",
                 "-t", "{COLUMN enrgy}{EXACT}"),
                ("-t:1: column 'id' pairs the rows off, so it cannot have a tolerance",
                 "--key", "id", "-t", "{COLUMN id}{ABS 1}"),
                ("-t:1: tolerance rule '{PATH energy}{EXACT}' names a path that the standard does "
                 "not have", "-t", "{PATH energy}{EXACT}"),
                ("--keep:1: keep rules cannot apply to csv compared by content", "--keep", "1"),
                ("fewer rows can be allowed only with a column to interpolate along",
                 "--allow-fewer-rows")):
            self.refused(message, table, table, *options)


class Trees(RulesTest):
    format = "json"

    def test_a_path_covers_all_below_it_and_nothing_beside_it(self):
        def tree(x):
            return {"steps": [{"dt": x, "dtx": x}, {"dt": [x]}], "steps.old": x, "run": {"dt": x}}

        every = ["steps[0].dt", "steps[0].dtx", "steps[1].dt[0]", "steps.old", "run.dt"]
        for glob, covered in (("steps[*].dt", (0, 2)), ("steps", (0, 1, 2)), ("steps[1]", (2,)),
                              ("*.dt", (0, 2, 4)), ("*", range(5)), ("steps.old", (3,))):
            with self.subTest(glob):
                self.assertEqual(self.places(tree(1.0), tree(1.5), f"-t{{PATH {glob}}}{{ABS 1}}"),
                                 [path for i, path in enumerate(every) if i not in covered])

    def test_an_ignored_path_may_hold_anything_or_be_absent(self):
        standard = {"time": {"wall": 1}, "n": 1}
        for actual in ({"time": "soon", "n": 1}, {"time": {"cpu": 2}, "n": 1}, {"n": 1}):
            self.assertEqual(self.places(standard, actual, "--ignore", "time"), [])
            self.assertEqual(self.places(actual, standard, "--ignore", "time"), [])
            self.assertEqual(self.places(standard, actual, "-t", "{PATH *.wall}{EXACT}",
                                         "-t", "{PATH time}{IGNORE}"), ["time.wall"])

    def test_each_array_and_each_key_of_its_records_has_its_own_scale(self):
        def tree(x):
            return {"big": [[1e3], [x]], "small": [1e-3, x], "lone": x,
                    "steps": [{"e": 1e3, "dt": 1e-3}, {"e": x, "dt": x, "v": [x]}]}

        self.assertEqual(self.places(tree(1e-9), tree(1e-4), "--scaled", "1e-6"),
                         ["small[1]", "lone", "steps[1].dt", "steps[1].v[0]"])

    def test_each_array_changes_sign_as_a_whole(self):
        def modes(*vectors):
            return {"modes": [{"e": 1.5, "v": vector} for vector in vectors]}

        standard, rule = modes([1, -2, 3], [4, 5, 6]), "{PATH modes[*].v}{ANYSIGN}"
        self.assertEqual(self.places(standard, modes([-1, 2, -3], [4, 5, 6]), "-t", rule), [])
        self.assertEqual(self.places(standard, modes([-1, 2, 3], [4, 5, -6]), "-t", rule),
                         ["modes[0].v[2]", "modes[1].v[2]"])

    def test_what_cannot_apply_is_refused_or_named(self):
        self.refused("-t:1: tolerance rule '{COLUMN x}{ABS 1}' names a column, which json has not; "
                     "use {PATH glob}", {"x": 1}, {"x": 1}, "-t", "{COLUMN x}{ABS 1}")
        self.refused("-t:1: tolerance rule '{PATH y}{EXACT}' names a path that the standard does "
                     "not have", {"x": 1}, {"x": 1}, "-t", "{PATH y}{EXACT}")
        self.assertIn("there is no column or path 'y' to ignore",
                      self.diff({"x": 1}, {"x": 1}, "--ignore", "y", status=0).stderr)
        self.refused("a: nothing to compare: every value is ignored", {"x": 1}, {}, "--ignore", "*")


class Hints(ProgramTest):
    def test_texts_that_agree_by_content_get_a_hint(self):
        for form, standard, actual in (("json", '{"a": 1, "b": 2}', '{"b":2,\n"a":1}'),
                                       ("yaml", "a: 1\nb: 2\n", "b: 2\na: 1\n"),
                                       ("csv", "x,y\n1,a\n", '"x";"y"\n1;"a"\n'),
                                       (None, "one\ntwo\n", "one two\n"),
                                       (None, '{"a": 1}', '{"a": 2}')):
            self.write({"a": standard, "b": actual})
            said = self.call("ttdiff", "a", "b", status=1).stderr.splitlines()
            self.assertEqual(
                [line for line in said if "--format" in line],
                [f"ttdiff: hint: they agree when compared by content, with --format {form}"]
                if form else [])


class Folders(ProgramTest):
    def test_a_rule_need_only_apply_to_some_file(self):
        for side, x in (("old", "1.0"), ("new", "1.1")):
            self.write({f"{side}/t.csv": f"x,y\n{x},1\n", f"{side}/u.csv": "z\n1\n",
                        f"{side}/r.json": f'{{"dt": {x}}}', f"{side}/log": f"residual {x}\n"})
        rules = ["{COLUMN x}{ABS 1}", "{PATH dt}{ABS 1}", "^residual{ABS 1}"]
        done = self.call("ttdiff", *(f"-t{rule}" for rule in rules), "old", "new")
        self.assertEqual(done.stderr, "")
        for left_out in rules:
            self.call("ttdiff", *(f"-t{rule}" for rule in rules if rule != left_out), "old", "new",
                      status=1)

    def test_a_rule_that_applies_to_no_file_is_named(self):
        for side in ("old", "new"):
            self.write({f"{side}/t.csv": "x\n1.5\n", f"{side}/u.csv": "y\n1.5\n",
                        f"{side}/unreadable.json": "{{ name }}\n"})
        self.write({"config": "[tolerance_rules]\nt:{COLUMN y}{EXACT}\n*:{COLUMN x}{EXACT}\n"})
        self.assertEqual(self.call("ttdiff", "-c", "config", "--ignore", "z", "old", "new").stderr,
                         "ttdiff: warning: there is no column or path 'z' to ignore\n"
                         "ttdiff: config:2: warning: '{COLUMN y}{EXACT}' decides no number of the "
                         "standard\n")

    def test_a_filter_rule_that_counts_lines_is_only_for_the_texts(self):
        self.write({"old/log": "1\n2\n", "new/log": "3\n2\n",
                    "old/t.csv": "s\na\n", "new/t.csv": "s\nb\n"})
        self.assertEqual(self.call("ttdiff", "-qe{LINE 1}", "old", "new", status=1).stdout,
                         "Files old/t.csv and new/t.csv differ\n")

    def test_an_empty_folder_on_one_side_is_a_difference(self):
        self.write({"old/k": "1\n", "new/k": "1\n"})
        for name in ("old/cache", "old/both", "new/both"):
            (self.folder / name).mkdir()
        self.assertIn("cache/: only in the standard folder",
                      self.call("ttdiff", "old", "new", status=1).stdout)
        (self.folder / "new/cache").mkdir()
        self.call("ttdiff", "old", "new")


class Suites(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write({"config.app": "executable:/bin/cat\n[compare_format]\noutput:csv\n"
                                  "[tolerance_rules]\noutput:{COLUMN x}{SCALED 0.01}\n",
                    "testsuite.app": "t\n", "t/errors.app": "",
                    "t/output.app": "t,x\n0,1.0\n1,2.0\n2,4.0\n",
                    "t/input.app": "t,x\n0,1.0\n1,2.03\n2,5.0\n"})

    def test_a_plot_has_the_limit_of_the_rule(self):
        self.call("ttrun", "--html", "page.html", status=1)
        self.assertIn('"points":[[1,0,1,1,0,0.04,0],[2,1,2,2.03,0.03,0.04,0],[3,2,4,5,1,0.04,1]]',
                      self.read("page.html"))

    def test_the_audit_sees_that_the_rule_is_used(self):
        self.assertNotIn("decide on no number", self.call("ttrun", "--audit").stdout)


WRITE_BINARY_FILES = """
import h5py, numpy as np
from astropy.io import fits
for name, x in (("a", 1.0), ("b", 1.5)):
    with h5py.File(name + ".h5", "w") as file:
        file["fields/rho"] = [1e6, x]
        file["fields.old"] = x
        file["mode"] = np.array([1.0, -2.0]) * (-1 if name == "b" else 1)
        file["log"] = np.array([(1, x, x)], [("n", "i4"), ("e", "f8"), ("t", "f8")])
        file["log"].attrs["date"] = name
        file["scratch" + name] = 1
    hdu = fits.PrimaryHDU(np.array([x]))
    hdu.header["DATE"] = name
    hdu.writeto(name + ".fits")
"""


@unittest.skipIf(subprocess.run([PYTHON, "-c", "import h5py, astropy"], capture_output=True,
                                check=False).returncode, "needs h5py and astropy")
class BinaryFiles(ProgramTest):
    def places(self, suffix, *options):
        done = self.call("ttdiff", "--json=-", *options, f"a.{suffix}", f"b.{suffix}", status=None)
        if "built without" in done.stdout + done.stderr:
            self.skipTest("needs cfitsio and libhdf5")
        return {value["where"] for value in json.loads(done.stdout).get("values", [])}

    def test_they_are_compared_by_content_under_rules(self):
        self.call(PYTHON, "-c", WRITE_BINARY_FILES)
        every = self.places("h5")
        for rule, covered in (
                ("{PATH /fields}{ABS 1}", {"/fields/rho[1]"}),
                ("{PATH /fields/*}{SCALED 1e-6}", {"/fields/rho[1]"}),
                ("{PATH /mode[*]}{ANYSIGN}", {"/mode[0]", "/mode[1]"}),
                ("{PATH /scratch*}{IGNORE}", {"/scratcha", "/scratchb"}),
                ("{PATH date}{IGNORE}", {"/log, attribute date"}),
                ("{PATH /log, attribute date}{IGNORE}", {"/log, attribute date"}),
                ("{PATH /log}{COLUMN e}{ABS 1}", {"/log, row 1, column e"})):
            with self.subTest(rule):
                self.assertEqual(every - self.places("h5", "-t", rule), covered)
        self.assertEqual(self.places("fits", "-a1"), {"PRIMARY, header DATE"})
        self.assertEqual(self.places("fits", "--ignore", "DATE"), {"PRIMARY[0]"})

    def test_a_file_with_a_misleading_suffix_still_differs(self):
        self.write({"a.h5": b"no HDF5\0\1\0", "b.h5": b"no HDF5\0\2\0"})
        done = self.call("ttdiff", "a.h5", "b.h5", status=1)
        self.assertIn("the bytes were compared, not the content: a.h5: ", done.stderr)
