"""Tables as people and their programs save them."""

from harness import ProgramTest

ECSV = """# %ECSV 1.0
# ---
# datatype:
# - {name: colour, datatype: string}
# - {name: share, datatype: float64}
colour share
"""


class SavedTables(ProgramTest):
    def diff(self, standard, actual, *options, status=0, form="csv"):
        self.write({"a": standard, "b": actual})
        done = self.call("ttdiff", "--format", form, *options, "a", "b", status=status)
        return "".join(done.stdout.splitlines(True)[2:]) if status == 1 else done.stderr

    def test_an_empty_line_in_one_column_is_a_cell(self):
        self.assertEqual(self.diff("depth\n1\n\n2\n", "depth\n1\n2\n\n\n", status=1),
                         "row 2 (line 3), column depth: standard (empty), actual 2\n"
                         "row 3 (line 4): only in the standard: 2\n")
        self.diff("depth\n1\n\n2\n", '\ndepth\r\n1\r\n""\r\n2\r\n\r\n')

    def test_decimal_commas_are_read_between_tabs(self):
        self.diff("x\ty\n0,5\t12,25\n", "x\ty\n0.5\t12.25\n", form="tsv")
        self.diff("0,5\t12,25\n", "0,5\t12,26\n", "-a0.1", form="tsv")

    def test_lists_between_tabs_stay_apart(self):
        self.diff("id\tdepths\n1\t10,2\n", "id\tdepths\n1\t10,20\n", form="tsv", status=1)
        self.diff("q\tids\n0.5\t1,2\n", "q\tids\n0.5\t1,3\n", "-a1", form="tsv", status=1)

    def test_an_ecsv_row_may_start_with_a_hash(self):
        self.assertEqual(
            self.diff(ECSV + "#ff0000 1.0\n", ECSV + "#ff0000 7.0\n", form="ecsv", status=1),
            "row 1 (line 7), column share: standard 1.0, actual 7.0 (error 6, limit 0)\n")
        self.diff(ECSV + "# remark\nred 1\n# it's \"open\n#\n", ECSV + "red 1\n", form="ecsv")

    def test_quotes_mark_text_unless_every_number_has_them(self):
        for row, options, status in (('"{}",12', (), 1), ('"{}",12', ("-r1e-9",), 1),
                                     ('"{}","12"', (), 1), ('"{}","12"', ("-r1e-9",), 0),
                                     ("{},12", (), 0)):
            with self.subTest(row=row, options=options):
                self.diff("v,n\n" + row.format("3.10"), "v,n\n" + row.format("3.1"), *options,
                          status=status)
        self.diff('"v","n"\n"2.50","12"\n', "v,n\n2.5,12\n")

    def test_keys_are_compared_as_written(self):
        table = "section,pages\n2.1,4\n2.10,7\n007,1\n7,1\n"
        self.diff(table, table, "--key", "section")
        self.assertEqual(self.diff("k,v\n2.1,4\n", "k,v\n2.10,4\n", "--key", "k", status=1),
                         "row k=2.10: only in the actual: 2.10, 4\n"
                         "row k=2.1: only in the standard: 2.1, 4\n")

    def test_keys_that_share_a_double_are_told_apart(self):
        rows = [f"1700000000.{i:09},{i}\n" for i in range(2000)]
        head = "# %ECSV 1.0\n# delimiter: ','\n# datatype:\n# - {name: t, datatype: float128}\n" \
            "# - {name: v, datatype: int64}\n"
        for form, start in (("csv", "t,v\n"), ("ecsv", head + "t,v\n")):
            self.diff(start + "".join(rows), start + "".join(reversed(rows)), "--key", "t",
                      form=form)

    def test_a_separator_may_end_the_rows_or_the_names(self):
        for clean, saved in (("k,v\n1,2.5\n2,3.5\n", "k,v\n1,2.5,\n2,3.5,\n"),
                             ("k,v\n1,2.5\n", "k;v;\n1;2,5\n"),
                             ("k,v\na,b\nc,d\n", "k,v\na,b,\nc,d,\n"),
                             ("Runs\nk,v\n1,2\n", "Runs\nk,v\n1,2,\n"),
                             ("k\n1\n2\n", "k\n1,\n2,\n")):
            with self.subTest(saved):
                self.diff(clean, saved)

    def test_a_separator_that_ends_only_some_rows_is_named(self):
        self.assertEqual(self.diff("k,v\n1,2\n3,4,\n5,6\n", "k,v\n", status=2),
                         "ttdiff: a:3: the row has 3 cells, but the table has 2 columns; "
                         "it ends in a separator, and the rows above it do not\n")
        self.assertEqual(self.diff("k,v\n1,2,\n3,4,5\n", "k,v\n", status=2),
                         "ttdiff: a:3: the row has 3 cells, but the table has 2 names; "
                         "the rows above it end in a separator\n")
