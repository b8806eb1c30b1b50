"""ttdiff --format on the text formats."""

from harness import ProgramTest

ECSV = """# %ECSV 1.0
# ---
# datatype:
# - {{name: e, unit: {unit}, datatype: float32}}
# - {{name: ids, datatype: string, subtype: json}}
# meta: !!omap
# - {{created: '{created}'}}
e ids
{e} "[""a"", {n}]"
"""


def ecsv(**changes):
    return ECSV.format(**{"unit": "TeV", "created": "2020-01-01", "e": "0.1", "n": 1, **changes})


class ContentTest(ProgramTest):
    def diff(self, form, standard, actual, *options, status):
        self.write({"a": standard, "b": actual})
        return self.call("ttdiff", "--format", form, *options, "a", "b", status=status)

    def same(self, *arguments):
        self.assertEqual(self.diff(*arguments, status=0).stdout, "")

    def changes(self, *arguments):
        lines = self.diff(*arguments, status=1).stdout.splitlines()
        return [line for line in lines if not line.startswith(("--- ", "+++ "))]

    def refused(self, cause, *arguments):
        self.assertIn(cause, self.diff(*arguments, status=2).stderr)


class Tables(ContentTest):
    def test_json_escapes_stand_for_their_characters(self):
        self.same("json", r'"\ud876\udc00\u00e9\/\t"', '"\U0002d800\u00e9/\\u0009"')

    def test_each_differing_cell_is_named_with_both_values(self):
        self.assertEqual(self.changes("csv", "x,y\n1,a\n2,b\n", "x,y\n1.0,\n\n2.5,b\n3,c\n"), [
            "row 1 (line 2), column y: standard a, actual (empty)",
            "row 2 (line 4), column x: standard 2, actual 2.5 (error 0.5, limit 0)",
            "row 3 (line 5): only in the actual: 3, c"])

    def test_numbers_are_exact_unless_given_a_tolerance(self):
        for standard, actual in [("9007199254740992", "9007199254740993"), ("1", "nan"),
                                 ("0.1", "0.1000000000000000000001"), ("1e400", "2e400"),
                                 ("007", "7"), ("true", "1"), ("inf", "-inf")]:
            with self.subTest(actual):
                self.changes("csv", f"x\n{standard}\n", f"x\n{actual}\n")
        self.same("csv", "x\nnan\n100\n0\n", "x\nNaN\n1e2\n-0.0\n")
        self.same("csv", "x\n1.0\n", "x\n1.1\n", "--abs", "0.1")
        self.same("csv", "x\n1.25\n", "x\n1.26\n", "--digits", "1")
        self.changes("csv", "x\n1\n", "x\nnan\n", "--abs", "1e300")
        self.changes("csv", "x\n9007199254740992\n", "x\n9007199254740993\n", "--abs", "0.5")

    def test_an_error_below_the_digits_of_a_double_is_not_shown_as_zero(self):
        self.assertEqual(self.changes("csv", "x\n1e-999\n", "x\n2e-999\n"),
                         ["row 1 (line 2), column x: standard 1e-999, actual 2e-999"])

    def test_a_file_saved_by_a_spreadsheet_equals_a_clean_one(self):
        self.same("csv", "x,y\n1.5,a\n", '\ufeff;;\r\nx;y;\r\n"1,5";a;\r\n')

    def test_a_row_of_empty_cells_is_a_row_and_is_named_as_a_cause(self):
        cause = "b has 1 row of nothing but delimiters"
        gap = "a,b\n1,1\n,\n2,1\n"
        self.assertEqual(self.diff("csv", gap, 'a,b\n1,1\n"",""\n2,1\n', status=0).stderr, "")
        for form, standard, actual in [("csv", gap, "a,b\n1,1\n2,1\n,\n"),
                                       ("csv", "a,b\n1,1\n", "a;b\n1;1\n;\n"),
                                       ("tsv", "1\t1\n", "\t\n1\t1\n")]:
            with self.subTest(actual):
                self.assertIn(cause, self.diff(form, standard, actual, status=1).stderr)
        self.refused("a has 2 rows of nothing but", "csv", gap + ",\n", gap, "--key", "a")

    def test_a_first_row_that_may_be_data_is_said_to_be_the_header(self):
        done = self.diff("csv", "a,1.0\nb,2.0\n", "a,1.0000001\nb,2.0\n", "-r", "1e-3", status=1)
        self.assertIn("a:1: the first row was taken for the header", done.stderr)
        self.assertEqual(self.diff("csv", "a,x\nb,2\n", "a,y\nb,2\n", status=1).stderr,
                         "ttdiff: this looks like a real change\n")

    def test_a_title_is_compared(self):
        self.assertEqual(self.changes("csv", "Run 1,\nx,y\n1,2\n", "Run 2\nx,y\n1,2\n"),
                         ['title: standard "Run 1", actual "Run 2"'])
        self.changes("csv", "x,y\n1,2\n", "Run 2\nx,y\n1,2\n")
        self.same("csv", "Run 1\nx,y\n1,2\n", "Run 2\nx,y\n1,2\n", "-e", "^Run")

    def test_a_decimal_comma_that_is_taken_as_text_is_explained(self):
        done = self.diff("tsv", "x\ty\n1.5\t.2\n", "x\ty\n1,5\t.2\n", status=1)
        self.assertIn("'1,5' is compared as text", done.stderr)

    def test_columns_and_their_order_count(self):
        self.assertEqual(self.changes("csv", "x,y,z\n1,2,3\n", "y,x,w\n2,1,3\n"), [
            "column z: only in the standard: a column",
            "column w: only in the actual: a column",
            "order of the columns: standard x, y, z, actual y, x, w"])

    def test_rows_pair_off_by_key(self):
        standard = "k,n,x\na,1,1\na,2,2\nb,1,3\n"
        keys = ("--key", "k", "--key", "n")
        self.same("csv", standard, "k,n,x\nb,1,3\na,2,2\na,1,1\n", *keys)
        self.assertEqual(self.changes("csv", standard, "k,n,x\nc,1,3\na,2,5\na,1,1\na,1,1\n",
                                      *keys), [
            "row k=c, n=1: only in the actual: c, 1, 3",
            "row k=a, n=1 (a repeated key): only in the actual: a, 1, 1",
            "row k=b, n=1: only in the standard: b, 1, 3",
            "row k=a, n=2, column x: standard 2, actual 5 (error 3, limit 0)"])
        self.refused("a:3: the key k=a is not unique: row 1 (line 2) has it too",
                     "csv", standard, standard, "--key", "k")
        self.refused("a: there is no column 'kk'", "csv", standard, standard, "--key", "kk")

    def test_keys_that_share_a_double_pair_off_by_their_exact_values(self):
        standard = "k,v\n9007199254740992,a\n9007199254740993,b\n10000000000000000000,c\n"
        self.same("csv", standard,
                  "k,v\n10000000000000000000,c\n9007199254740993,b\n9007199254740992,a\n",
                  "--key", "k")
        self.diff("csv", standard, "k,v\n1e19,c\n9007199254740993,a\n9007199254740992.0,b\n",
                  "--key", "k", status=1)

    def test_the_standard_is_interpolated_along_a_column(self):
        standard = "t y\n0 0\n1 1\n2 4\n"
        along = ("--along", "t")
        self.same("columns", standard, "t y\n0 0\n1.5 2.5\n2 4\n", *along)
        self.same("columns", standard, "t y\n0 0\n1.5 2.3125\n2 4\n", *along,
                  "--interpolation", "spline", "--abs", "1e-12")
        self.assertEqual(self.changes("columns", standard, "t y\n0 0\n0.5 1\n", *along), [
            "row 2 (line 3), t=0.5, column y: standard 0.5, actual 1 (error 0.5, limit 0)",
            "range of column t: standard 0 to 2, actual 0 to 0.5",
            "number of rows: standard 3, actual 2"])
        self.changes("columns", standard, "t y\n0 0\nnan 1\n2 4\n", *along)
        self.changes("columns", standard, "t y\n", *along)
        self.refused("a:4: cannot interpolate along 't'",
                     "columns", "t y\n0 0\n1 1\n1 4\n", standard, *along)
        self.refused("a:3: column 'y' cannot be interpolated",
                     "columns", "t y\n0 0\n2 nan\n", standard, *along)

    def test_tables_without_rows_are_compared_by_their_names(self):
        self.same("csv", "x,y\n", "x,y\n")
        self.assertEqual(len(self.changes("csv", "x,y\n", "x,z\n")), 2)
        self.refused("b: the file has no header and no rows", "csv", "x\n1\n", "")
        self.changes("csv", "x\n1\n", "x\n")

    def test_ecsv_units_metadata_and_json_cells_are_compared(self):
        self.same("ecsv", ecsv(), ecsv(e="0.100000001", n="1.0"))
        self.assertEqual(self.changes("ecsv", ecsv(), ecsv(unit="GeV", created="now", n=2)), [
            "unit of column e: standard TeV, actual GeV",
            'metadata created: standard "2020-01-01", actual "now"',
            "row 1 (line 9), column ids[1]: standard 1, actual 2 (error 1, limit 0)"])
        self.same("ecsv", ecsv(), ecsv(created="2021-02-03"), "-e", r"\d+-\d+-\d+{REPLACE date}")

    def test_the_actual_table_may_come_through_a_pipe(self):
        self.write({"a": "x\n1\n"})
        self.call("ttdiff", "--format", "csv", "a", stdin="x\n1.0\n")


class Trees(ContentTest):
    def test_lone_surrogates_stay_apart(self):
        self.changes("json", r'"a\udce9"', r'"a\udce8"')
        self.same("json", r'"\ud83d\ude00\udce9"', r' "\ud83d\ude00\udce9"')
        self.same("json", r'"\ud83d\ude00"', '"\U0001f600"')

    def test_each_differing_path_is_named_with_both_values(self):
        self.assertEqual(self.changes("json", '{"a": {"b": [1, 2, 3]}, "c": "1", "d": null}',
                                      '{"c": 1, "a": {"b": [1.0, 4]}, "e": [true]}'), [
            "a.b[1]: standard 2, actual 4 (error 2, limit 0)",
            "a.b[2]: only in the standard: 3",
            'c: standard "1", actual 1',
            "d: only in the standard: null",
            "e: only in the actual: [true]"])

    def test_large_integers_are_exact(self):
        self.changes("json", "[123456789012345678901234567890]", "[123456789012345678901234567891]")
        self.same("json", "[NaN, 1.0]", "[NaN, 1.05]", "--rel", "0.1")

    def test_every_yaml_document_is_compared(self):
        self.same("yaml", "a: &x [1]\nb: *x\n", "{b: [1], a: [1]}\n")
        self.assertEqual(self.changes("yaml", "a: x\n---\na: x\n", "a: x\n---\na: z\n---\n1\n"), [
            "number of documents: standard 2, actual 3",
            'document 2, a: standard "x", actual "z"'])
        self.refused("neither file has a document", "yaml", "", "# nothing\n")

    def test_a_repeated_key_cannot_hide_a_value(self):
        self.refused("has the key 'a' twice", "json", '{"a": 2}', '{"a": 1, "a": 2}')

    def test_bad_syntax_is_trouble_even_on_both_sides(self):
        self.refused("a:2", "json", "[1,\n}", "[1,\n}")


class Settings(ContentTest):
    def test_a_setting_that_cannot_apply_is_an_error(self):
        for cause, form, *options in [
                ("unordered text cannot apply", "csv", "-u", "x"),
                ("chooses lines or words", "csv", "-t", "x{ABS 1}"),
                ("counts lines", "csv", "-e", "{LINE 1}"),
                ("no columns to use as keys", "json", "--key", "x"),
                ("no columns to interpolate along", "yaml", "--along", "x"),
                ("not both", "csv", "--key", "x", "--along", "x"),
                ("interpolat", "csv", "--interpolation", "spline"),
                ("'cubic'", "csv", "--along", "x", "--interpolation", "cubic"),
                ("no last digit", "fits", "--digits", "1"),
                ("'toml'", "toml")]:
            with self.subTest(cause):
                self.refused(cause, form, "x,y\n1,2\n3,4\n", "x,y\n1,2\n3,4\n", *options)
