"""The comparisons of .check files, on data as it is really saved."""

import random

from harness import ProgramTest

TABLE = "t y\n0 1.5\n1 2.5\n"
LINEAR = "@Interpolation Linear using 1;"


class DataTest(ProgramTest):
    def compare(self, results, reference, columns, settings="", status=0):
        self.write({"r": results, "s": reference,
                    "a.check": f"{settings} @Test 'r' 's' {columns};"})
        return self.call("ttcheck", status=status).stderr

    def test_other_spellings_are_read_and_really_compared(self):
        for text in ["\ufefft y\r\n0 1.5\r\n\r\n1 2.5", "t;y\n0;1.5\n1;2.5\n",
                     '"t","y"\r\n0,1.5\r\n1,2.5\r\n', "t\ty (m)\n0\t1.5\n1\t2.5\n",
                     "day,net load,note,y\n2024-01-31,N/A,,1.5\n,,,\n2024-02-01,7,a b,2.5\n",
                     "day t y\n2024-01-31 0 1.5kg\n2024-02-01 1 2.5kg\n",
                     "t [s] y [m] z\n0 1.5 7\n1 2.5 7\n", "k = y\nE=1.5\nF=2.5\n",
                     "y t\n1.5: 0\n2.5* 1\n", "t y z\n0 1.5 7.0\n1 2.5-7.0\n",
                     "# title\n\n t | y[m] \n 0 | 15D-1 \n 1 | +2.5 # last\n"]:
            with self.subTest(text):
                self.assertEqual(self.compare(text, TABLE, "'y'"), "")
                self.assertIn("1 of 2 values", self.compare(text.replace("2.5", "2.6"), TABLE,
                                                            "'y'", status=1))

    def test_what_cannot_be_read_is_refused_even_against_itself(self):
        comma = "seems to be one number with a comma in it"
        for text, columns, cause in [
                ("t;y\n0;1,5\n", "'y'", f"r:2: '1,5' {comma}"),
                ("0,5 1 2\n", "4", f"r:1: '0,5' {comma}"),
                ("0,5\t1,5\n", "", comma), ("y\n1,5\n", "1", comma), ("0 1,5\n", "'$2'", comma),
                ('t,y\n"0","1.5"\n', "'y'", "save numbers without quotes"),
                ("0,1.5\n", "2", "marks count as columns"),
                ("t y z\n1.0-2.0 3.0\n", "'y'", "r:2: cannot tell what is under 'y'"),
                ("t,y,z\n0,,1\n", "'y'", "r:2: the row has nothing under 'y'"),
                ("t;y\n0;1 200.5\n", "'y'", "r:2: '1 200.5' under 'y' is not a number"),
                ("t y\n2024-01-31 1\n", "'t'", "r:2: '2024-01-31' under 't' is not a number"),
                (TABLE.encode("utf-16"), "1", "binary or UTF-16"),
                ("0 1\r1 2\r", "1", "a CR inside a line"),
                ("0 1\n1 1e999\n", "", "r:2: column 2 is '1e999', not a number that a double"),
                ("0 1\n1 ****\n", "2", "r:2: column 2 is '*', not a number"),
                ("# t y\n", "1", "r: no rows"), ("t y\n", "", "line 1 holds text"),
                ("no\nresult\n", "", "r: no rows; line 2 holds text"),
                (TABLE, "'Y'", "r:1: no column 'Y' in the legend 't y'; did you mean 'y'?"),
                (TABLE, "'2'", "r: '2' is a constant, not a column"),
                (TABLE, "'$1+'", "r: bad formula: an operand is missing at character 4"),
                (TABLE, "'1/$1'", "r:2: '1/$1': division by zero")]:
            with self.subTest(text):
                self.assertIn(cause, self.compare(text, text, columns, status=1))

    def test_a_line_of_blanks_is_no_row(self):
        self.assertEqual(self.compare(TABLE, TABLE + "  \n", "2"), "")
        self.assertEqual(self.compare(" \n" + TABLE + "\t", TABLE, "'y'"), "")

    def test_titles_and_units_may_stand_round_the_legend(self):
        for text in ("Tension test\n" + TABLE, "Run 4 of 5\n=====\n\n" + TABLE,
                     TABLE.replace("y\n", "y\ns mm\n")):
            for column in "'y'", "2":
                with self.subTest(text=text, column=column):
                    self.assertEqual(self.compare(TABLE, text, column), "")
                    self.assertIn("1 of 2 values", self.compare(
                        text.replace("2.5", "2.6"), text, "'y'", status=1))
        self.assertIn("r:1: column 1 is 'Bad', but 'Good' at s:1",
                      self.compare("Bad run\n" + TABLE, "Good run\n" + TABLE, "", status=1))
        self.assertIn("r:1: s lacks this title", self.compare("Bad\n" + TABLE, TABLE, "", status=1))

    def test_a_number_that_may_count_cells_or_marks_must_pass_as_both(self):
        text = "0.0,1.5,5.5\n1.0,2.5,6.5\n"
        for column, settings in ("3", ""), ("'2*$3'", ""), ("3", LINEAR):
            self.assertEqual(self.compare(text, text, column, settings), "")
            for changed in "2.5", "6.5":
                with self.subTest(column=column, settings=settings, changed=changed):
                    self.assertIn("so both columns were compared", self.compare(
                        text.replace(changed, "9.5"), text, column, settings, status=1))
        self.assertEqual(self.compare(text.replace("2.5", "9.5"), text, "5"), "")

    def test_an_empty_cell_between_tabs_is_a_column(self):
        legend, row = "t\tflag\tforce\tn\n", "0\t\t5\t7\n"
        for text in legend + row, row:
            self.assertIn("9 against 5", self.compare(text.replace("5", "9"), text, "3", status=1))
        text = legend + row
        self.assertEqual(self.compare(text.replace("7", "9"), text, "3"), "")
        self.assertIn("9 against 7", self.compare(text.replace("7", "9"), text, "4", status=1))
        self.assertIn("r:2: column 2 is empty", self.compare(text, text, "2", status=1))

    def test_a_column_too_many_is_not_passed_over(self):
        wide = "t y z\n0 1.5 7\n1 2.5 7\n"
        self.assertIn("3 columns, but 2 at s:1", self.compare(wide, TABLE, "", status=1))
        self.assertIn("r has more columns than s", self.compare(wide, TABLE, "", LINEAR, status=1))
        self.assertIn("r has fewer columns than s", self.compare(TABLE, wide, "", LINEAR, status=1))
        self.assertIn("no column but the abscissa",
                      self.compare("t\n0\n1\n", "t\n0\n1\n", "", LINEAR, status=1))

    def test_an_expected_number_must_be_all_the_output(self):
        self.write({"a.check": "@Command 'cat out' "
                               "{expected_numerical_output: {value: 0, criterion_value: 1}};"})
        for output, complaint in (("", "is empty, not a number"), ("zero\n", "is not a number"),
                                  ("0 m\n", "is not a number"), ("nan\n", "is nan from 0"),
                                  ("0\n5\n", "has more lines than the number")):
            self.write({"out": output})
            self.assertIn(complaint, self.call("ttcheck", status=1).stderr)
        self.write({"out": " 0.5 \n"})
        self.call("ttcheck")

    def test_a_first_row_with_text_is_compared(self):
        for results, reference, columns, settings in [
                ("a 1\nb 2\n", "a 9\nb 2\n", "'2*$2'", ""), ("a 1\nb 2\n", "a ?\nb 2\n", "2", ""),
                ("a 1\nb 2\n", "c 1\nb 2\n", "", ""), ("0,1.5\n1,2\n", "0,9.5\n1,2\n", "'$3'", ""),
                ("0 1 x\n1 2\n2 3\n", "0 9 x\n1 2\n2 3\n", "2", LINEAR),
                ("0 1 x\n1 2 x\n2 3 x\n", "0 9 x\n1 2 x\n2 3 x\n", "2", LINEAR)]:
            with self.subTest(reference):
                self.compare(results, results, columns, settings)
                self.compare(results, reference, columns, settings, status=1)

    def test_one_side_may_be_a_constant(self):
        self.write({"r": TABLE, "a.check": "@Test {'r': '$2-$1'} {'r': '3/2'};"})
        self.call("ttcheck")

    def test_doubtful_passes_warn(self):
        for text, settings, warning in [
                ("1,5\n", "", "rows such as 1,5 are read as two whole numbers"),
                ("nan\n", "", "1 of the values are NaN in both files"),
                ("1\n", "@Interpolation Linear;", "has no 'using'"),
                ("0\n1\n1\n", LINEAR, "s:3: the abscissa repeats or turns back")]:
            with self.subTest(text):
                self.assertIn(warning, self.compare(text, text, "1", settings))

    def test_a_named_column_is_found_beside_empty_cells_and_names_with_blanks(self):
        for text, name in [
                ("t\tx\ty\tz\n0\t1\t1.5\t5\n1\t\t2.5\t5\n", "y"),
                ("time step\ty\tz\n0\t1.5\t5\n1\t2.5\t5\n", "y"),
                ("time step\ty\tz\n0\t1.5\t5\t\n1\t2.5\n", "y"),
                ("x\ty\tz\tnote\n\t1.5\t5\ta b\na, b\t2.5\t\t\n", "y"),
                ("\ty\tz\n0\t1.5\t5\n1\t2.5\t\n", "y"),
                ("t\t\ty\tz\n0\t\t1.5\t\t5\n1\t2.5\t5\n", "y"),
                ("t\ty\tz\n0 1.5 5\n1 2.5\t5\n", "y"),
                ("t y note\n0 1.5 ok\n1 2.5 not so good\n", "y"),
                ("t,y,note\n0,1.5\n1,2.5,slow, but good\n", "y"),
                ("y max\ty\n5\t1.5\n5\t2.5\n", "y"), ("y max,y\n5,1.5\n5,2.5\n", "y"),
                ("t\tnet load\n0\t1.5\n1\t2.5\n", "net load"),
                ("net load,t\n1.5,0\n2.5,1\n", "net load")]:
            with self.subTest(text):
                self.write({"r": text, "s": TABLE,
                            "a.check": f"@Test {{'r': '{name}'}} {{'s': 'y'}};"})
                self.assertEqual(self.call("ttcheck").stderr, "")

    def test_a_named_column_is_never_guessed(self):
        uneven = "cannot tell what is under 'y': the row does not have one cell for each name"
        for text, cause in [
                ("max stress y z\n1 2 3\n", f"r:2: {uneven}"), ("x z y\n0 1 2 3\n", uneven),
                ("t x y z\n0 1 1 5\n1   2 5\n", f"r:3: {uneven}"),
                ("t x y z\n0\t1\t1\t5\n1\t\t2\t5\n", f"r:3: {uneven}"),
                ("name y note\na 1 ok\nrun 2 5 ok\n", f"r:3: {uneven}"),
                ("x,y\n0.5,1.5\n1,0.5,1.5\n", f"r:3: {uneven}"), ("y max\tz\n1\t2\n", uneven),
                ("t\ty\tz\n0\t1\t5\n1\t\t5\n", "r:3: the row has nothing under 'y'"),
                ("t\t\ty\tz\n0\t1\t2\t\n", "may be padding or an empty cell")]:
            with self.subTest(text):
                self.assertIn(cause, self.compare(text, text, "'y'", status=1))

    def test_a_named_abscissa_is_the_only_column_left_out(self):
        text = "a [m] t b\n5 0 1\n5 1 2\n"
        self.assertIn("column 3", self.compare(text.replace("2", "9"), text, "",
                                               "@Interpolation Linear using 't';", status=1))

    def test_mixed_names_the_sum_only_if_that_would_pass(self):
        mixed = "@TestType Mixed; @Precision 0.1 2;"
        self.assertIn("--mixed=sum", self.compare("105\n", "100\n", "1", mixed, status=1))
        self.assertNotIn("--mixed=sum", self.compare("120\n", "100\n", "1", mixed, status=1))

    def test_curves_cover_all_columns(self):
        falling = "t,a,b\n2,4,6\n0,0,0\n"
        for settings, too_wide in [
                (LINEAR, "r:3: more columns"),
                ("@TestType Area interpolation Linear using 't';", "r:3: cannot tell")]:
            with self.subTest(settings):
                self.compare("t a b\n0 0 0\n1 2 3\n2 4 6\n", falling, "", settings)
                for rows, cause in [("1 2 4", "column 3"), ("1 2 3 4", too_wide),
                                    ("1 2 nan", "r:3: a curve cannot go through nan")]:
                    self.assertIn(cause, self.compare(f"t a b\n0 0 0\n{rows}\n2 4 6\n", falling,
                                                      "", settings, status=1))

    def test_an_area_without_width_proves_nothing(self):
        self.assertIn("two different abscissae", self.compare(
            "1 1\n1 2\n", "1 7\n1 8\n", "2", "@TestType Area interpolation None using 1;", 1))

    def test_comparisons_that_share_files_keep_their_own_verdicts(self):
        rng = random.Random(1)
        tables = [[(rng.random() < 0.002, rng.random() < 0.002)
                   for _ in range(rng.choice((99, 100, 100, 100)))] for _ in range(12)]
        tests = [(rng.randrange(12), rng.randrange(12), rng.randrange(2)) for _ in range(150)]
        self.write({f"f{index}": "".join(f"{a:d} {b:d}\n" for a, b in table)
                    for index, table in enumerate(tables)})
        self.write({"a.check": "".join(f"@Test 'f{a}' './f{b}' {c + 1};" for a, b, c in tests)})
        lines = self.call("ttcheck", status=1).stdout.splitlines()
        self.assertEqual(
            ["SUCCESS" in line for line in lines if line.startswith("** Compare")],
            [[row[c] for row in tables[a]] == [row[c] for row in tables[b]] for a, b, c in tests])

    def test_a_file_is_read_once(self):
        self.write({"s": TABLE, "a.check": f"""@Test '/dev/stdin' 's' 1 'y' '$1+$2'; {LINEAR}
                                               @Test 's' '/dev/stdin' 2;"""})
        self.call("ttcheck", stdin=TABLE)
