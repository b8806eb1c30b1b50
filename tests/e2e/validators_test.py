"""The validators of workflow files: for each rule, data that passes and data that fails."""

import gzip
import io
import lzma
import subprocess
import tarfile

from workflows import WorkflowTest, problems

COLUMNS = ["name: id, datatype: int64", "name: e, datatype: float64, unit: TeV",
           "name: kind, datatype: string"]
ROWS = ["1 0.5 gamma", "2 500 gamma", "3 2 proton"]
META = "{run: {rows: 3, ids: 6, energy: 502.5001, big: 9007199254740993}}"


def ecsv(rows=ROWS, columns=COLUMNS, meta=META):
    names = " ".join(column.split(",")[0].split()[1] for column in columns)
    return ("# %ECSV 1.0\n# ---\n# datatype:\n" + "".join(f"# - {{{each}}}\n" for each in columns)
            + f"# meta: {meta}\n{names}\n" + "".join(f"{row}\n" for row in rows))


def retyped(old, new):
    return ecsv(columns=[column.replace(old, new) for column in COLUMNS])


def copying(name, *rules):
    """An entry whose program copies a file of the root, which the RULES then validate."""
    return {"command": f"cp {{root}}/{name} .", "integration_tests": [
        {"test_outputs": [{"file": name, "validations": list(rules)}]}]}


class ValidatorTest(WorkflowTest):
    def setUp(self):
        super().setUp()
        self.write({"t.ecsv": ecsv()})

    def check(self, kind, cases):
        """Each case is a file, a rule and the messages of its failures."""
        return self.expect([(copying(name, {"type": kind, **rule}), "fail" if messages else "pass",
                             *messages) for name, rule, *messages in cases])

    def test_no_rule_passes_on_a_file_that_cannot_be_read(self):
        self.write({"bad.ecsv": ecsv(["x 1 a"]), "bad.json": '{"a": 1'})
        entries = [copying("bad.ecsv", {"type": "table", "minimum_rows": 1}),
                   copying("bad.json", {"type": "metadata", "required_keys": ["a"]}),
                   copying("bad.json", {"type": "reference", "file": "bad.json"}),
                   {**copying("bad.ecsv"), "assert": ["n >= 0"],
                    "values": {"n": {"file": "bad.ecsv", "column": "id", "take": "count"}}},
                   {**copying("bad.json"), "assert": ["a == 1"],
                    "values": {"a": {"file": "bad.json", "key": "a"}}},
                   {"command": "true", "tally": {"file": "absent", "pass": "ok", "minimum": 0}}]
        done = self.run_entries([{"test_name": f"t{number}", **entry}
                                 for number, entry in enumerate(entries)])
        self.assertEqual(list(done.results.values()), ["fail"] * len(entries))
        for row in done.rows.values():
            self.assertRegex(problems(row)[0], "is no int64$|but the text ends$|was not written$")

    def test_only_a_regular_file_is_read(self):
        def making(program, *rules):
            return {**copying("o.png", *rules), "command": [program, "o.png"]}
        log = {"type": "log", "expected": {"forbidden_pattern": ["error"]}}
        rules = [log, {"type": "format", "format": "png"}, {"type": "reference", "file": "r.png"}]
        special, folder = "o.png is not a regular file", "o.png is a folder, not a file"
        source = {"file": "o.png", "pattern": "x", "take": "count"}
        self.call("mkfifo", "fifo")
        self.expect([
            (making("mkfifo", *rules), "fail", special), (making("mkdir"), "pass"),
            *((making("mkdir", rule), "fail", folder) for rule in rules),
            (making("touch", {"type": "reference", "file": "fifo"}), "broken",
             "fifo: is not a regular file"),
            ({"command": "mkfifo o.png", "values": {"n": source},
              "tally": {"file": "o.png", "pass": "x", "minimum": 0}}, "fail",
             f"n was not found: {special}", special),
            ({"command": "sh -c 'rm ttkit/stderr; mkfifo ttkit/stderr'",
              "tally": {"pass": "x", "minimum": 0}}, "broken", "stderr is not a regular file")])

    def test_a_value_that_cannot_be_worked_out_fails_though_nothing_uses_it(self):
        done = self.run_entries([{"test_name": "t", "command": "echo x = word", "assert": ["1 < 2"],
                                  "values": {"x": {"pattern": "x = (.*)"}, "y": "x * 2"}}])
        self.assertEqual(done.results, {"t": "fail"})
        self.assertIn("y has no value", problems(done.rows["t"])[0])

    def test_format(self):
        self.write({"a.json": '{"x": NaN}', "b.json": '{\n"x": 1,}', "j.txt": "[]", "a.yml": "a: 1",
                    "b.yml": "a: *b", "a.png": "", "b.ecsv": ecsv(["x 1 a"]), "a.h5": "text"})
        done = self.run_entries([{"test_name": f"{name} {kind}",
                                  **copying(name, {"type": "format", "format": kind})}
                                 for name, kind in map(str.split, [
                                     "a.json json", "j.txt json", "a.yml yaml", "a.png png",
                                     "t.ecsv ecsv", "b.json json", "b.yml yml", "j.txt yaml",
                                     "a.png pdf", "b.ecsv ecsv", "a.yml json", "a.h5 hdf5"])])
        self.assertEqual({name for name, result in done.results.items() if result != "fail"},
                         {"a.json json", "j.txt json", "a.yml yaml", "a.png png", "t.ecsv ecsv"})
        self.assertEqual(problems(done.rows["b.json json"]),
                         ["b.json:2: not JSON: expected a key in double quotes at '}'"])

    def test_table(self):
        def within(column="e", **limits):
            return {"columns": {column: {"range": limits}}}
        self.write({"nan.ecsv": ecsv(["1 nan a", '2 "" a']),
                    "f.ecsv": ecsv(["0.1"], ["name: e, datatype: float32"]),
                    "big.ecsv": ecsv(["9007199254740993 1 a"]),
                    "array.ecsv": ecsv(["[1,2]", "[1,7]"],
                                       ["name: e, datatype: string, subtype: 'int8[2]'"])})
        self.check("table", [
            ("t.ecsv", {"minimum_rows": 3}),
            ("t.ecsv", {"minimum_rows": 4}, "t.ecsv has 3 rows, fewer than 4"),
            ("t.ecsv", {"unique_columns": ["id", "e"]}),
            ("t.ecsv", {"unique_columns": ["id", "kind"]},
             "t.ecsv:10: row 2: kind = gamma repeats row 1"),
            ("t.ecsv", {"columns": {"kind": {"allowed_values": ["gamma", "proton"]},
                                    "e": {"allowed_values": [2.0, 0.5, 500]}}}),
            ("t.ecsv", {"columns": {"kind": {"allowed_values": ["gamma"]}}},
             't.ecsv:11: row 3: kind = proton is not in ["gamma"]'),
            ("t.ecsv", {"columns": {"knid": {}}},
             "t.ecsv has no column 'knid'; did you mean 'kind'?"),
            ("t.ecsv", within(minimum=500, maximum=500000, unit="GeV")),
            ("t.ecsv", within(minimum=501, unit="GeV"),
             "t.ecsv:9: row 1: e = 0.5 TeV is not at least 501 GeV"),
            ("t.ecsv", within(maximum=1),
             "t.ecsv:10: row 2: e = 500 TeV is not at most 1 (2 of 3 rows)"),
            ("t.ecsv", within(minimum=0.4, maximum=501, inclusive=False)),
            ("t.ecsv", within(maximum=500, inclusive=False),
             "t.ecsv:10: row 2: e = 500 TeV is not below 500"),
            ("t.ecsv", within(minimum=0, unit="m"),
             "t.ecsv: the unit of e is 'TeV', which does not convert to 'm'"),
            ("t.ecsv", within("kind", minimum=0),
             "t.ecsv:9: row 1: kind = gamma is not at least 0 (3 of 3 rows)"),
            ("nan.ecsv", within(minimum=0),
             "nan.ecsv:9: row 1: e = nan TeV is not at least 0 (2 of 2 rows)"),
            ("f.ecsv", within(maximum=0.1)),
            ("big.ecsv", within("id", maximum=9007199254740992),
             "big.ecsv:9: row 1: id = 9007199254740993 is not at most 9007199254740992"),
            ("array.ecsv", within(maximum=7)),
            ("array.ecsv", within(maximum=6), "array.ecsv:8: row 2: e = [1,7] is not at most 6"),
        ])

    def test_a_large_table_is_judged_to_its_last_row(self):
        rows = [f"{number} 1 k{number % 3}" for number in range(150000)]
        self.write({"l.ecsv": ecsv([*rows, "0 9 other"], meta="{e: 150009}")})
        self.expect([(copying("l.ecsv", {
            "type": "table", "unique_columns": ["id"],
            "columns": {"e": {"range": {"maximum": 8}},
                        "kind": {"allowed_values": ["k0", "k1", "k2"]}}
        }, {"type": "metadata", "relations": [
            {"left": "e", "equals": "table.column_sum", "column": "e"}]}), "fail",
            "l.ecsv:150009: row 150001: id = 0 repeats row 1",
            "l.ecsv:150009: row 150001: e = 9 TeV is not at most 8",
            'l.ecsv:150009: row 150001: kind = other is not in ["k0", "k1", "k2"]')])

    def test_rising_runs_that_meet_are_not_unique(self):
        rising = [f"{number} 1 a" for number in range(20000)]
        self.write({"twice.ecsv": ecsv(rising * 2), "rising.ecsv": ecsv(rising),
                    "tie.ecsv": ecsv([*rising, rising[-1]])})
        unique = {"unique_columns": ["id"]}
        self.check("table", [
            ("rising.ecsv", unique),
            ("tie.ecsv", unique, "tie.ecsv:20009: row 20001: id = 19999 repeats row 20000"),
            ("twice.ecsv", unique,
             "twice.ecsv:20009: row 20001: id = 0 repeats row 1 (20000 of 40000 rows)")])

    def test_data_schema(self):
        cases = [
            ("t.ecsv", "name: id, required: true, type: int64"),
            ("t.ecsv", "name: more, type: int64"),
            ("t.ecsv", "name: more, required: true", "t.ecsv has no column 'more'"),
            ("t.ecsv", "name: id, type: int32", "t.ecsv: the type of id is int64, not int32"),
            ("t.ecsv", "name: kind, type: string, allowed_values: [gamma, proton]"),
            ("t.ecsv", "name: kind, type: double",
             "t.ecsv: the type of kind is string, not float64"),
            ("t.ecsv", "name: kind, allowed_values: [gamma]",
             't.ecsv:11: row 3: kind = proton is not in ["gamma"]'),
            ("t.ecsv", "name: e, unit: GeV, allowed_range: {min: 500, max: 500000}"),
            ("t.ecsv", "name: e, unit: s",
             "t.ecsv: the unit of e is 'TeV', which does not convert to 's'"),
            ("t.ecsv", "name: e, allowed_range: {min: 1}",
             "t.ecsv:9: row 1: e = 0.5 TeV is not at least 1"),
            ("t.ecsv", "name: e, required_range: {min: 0.5, max: 100}"),
            ("t.ecsv", "name: e, required_range: {min: 0, max: 100}",
             "t.ecsv: e spans 0.5 to 500 TeV, which does not cover the range from 0 to 100"),
            ("nan.ecsv", "name: e, input_processing: [allow_nan], allowed_range: {min: 0}"),
            ("nan.ecsv", "name: e", "nan.ecsv:9: row 1: e = nan TeV is not finite (2 of 2 rows)"),
            ("huge.ecsv", "name: e", "huge.ecsv:9: row 1: e = 1e999 TeV is not finite"),
            ("huge.ecsv", "name: id", "huge.ecsv:10: row 2: id is empty"),
            ("twice.ecsv", "name: id, input_processing: [remove_duplicates]"),
            ("twice.ecsv", "name: kind, input_processing: [remove_duplicates]",
             "twice.ecsv:11: row 3: kind=a repeats row 1, but with another id"),
            ("t.csv", "name: a, type: int64, unit: m"),
            ("t.csv", "name: b, type: int64", "t.csv:2: row 1: b = 1.5 is not of type int64"),
        ]
        self.write({"ttkit.ini": "[workflow]\nschema_dirs = schemas\n", "t.csv": "a,b\n1,1.5\n",
                    "nan.ecsv": ecsv(["1 nan a", "2 inf a"]),
                    "huge.ecsv": ecsv(["1 1e999 a", '"" 1e9 a']),
                    "twice.ecsv": ecsv(["1 1 a", "1 1.0 a", "2 1 a"])})
        self.write({f"schemas/{number}.yml":
                    f"data: [{{table_columns: [{{{case[1]}}}]}}]\n---\nold: 1"
                    for number, case in enumerate(cases)})
        self.check("data_schema",
                   [(name, {"schema": f"https://example.org/{number}.yml"}, *messages)
                    for number, (name, _, *messages) in enumerate(cases)])
        self.write({"empty.yml": "data: []"})
        self.expect([(copying("t.ecsv", {"type": "data_schema", "schema": name}), "broken", message)
                     for name, message in [
            ("none.yml", "the schema 'none.yml' is neither under the root nor in schema_dirs"),
            ("empty.yml", "empty.yml: the first document lists no data[0].table_columns")]])

    def test_metadata(self):
        def relation(left, column=None):
            right = {"equals": "table.column_sum", "column": column}
            return {"relations": [{"left": left,
                                   **(right if column else {"equals": "table.row_count"})}]}
        self.write({"a.json": '{"a": {"b": 0}}', "big.ecsv": ecsv(["9007199254740992 1 a"])})
        self.check("metadata", [
            ("t.ecsv", {"required_keys": ["run", "run.rows"]}),
            ("t.ecsv", {"required_keys": ["run.cols"]}, "t.ecsv has no key 'run.cols'"),
            ("a.json", {"required_keys": ["a.b", "b"]}, "a.json has no key 'b'"),
            ("t.ecsv", relation("run.rows")),
            ("t.ecsv", relation("run.ids"), "t.ecsv:7: run.ids is 6, but the row count is 3"),
            ("t.ecsv", relation("absent"), "t.ecsv has no key 'absent'"),
            ("t.ecsv", relation("run.ids", "id")),
            ("t.ecsv", relation("run.energy", "e")),
            ("t.ecsv", relation("run.ids", "e"),
             "t.ecsv:7: run.ids is 6, but the sum of e is 502.5"),
            ("t.ecsv", relation("run.ids", "kind"),
             "t.ecsv: the sum of kind takes in text or an empty cell"),
            ("big.ecsv", relation("run.big", "id"),
             "big.ecsv:7: run.big is 9007199254740993, but the sum of id is 9007199254740992"),
        ])

    def test_log(self):
        def archive(members, layout):
            data = io.BytesIO()
            with tarfile.open(fileobj=data, mode="w:gz", format=layout) as tar:
                for name, content in members.items():
                    info = tarfile.TarInfo(name)
                    info.size = len(content)
                    tar.addfile(info, io.BytesIO(content))
            return data.getvalue()

        def expected(*wanted, forbidden=()):
            return {"expected": {"pattern": wanted, "forbidden_pattern": forbidden}}
        # The last phrase lies across two of the pieces in which a log is read.
        text = "Run  STARTED\n" + "x\n" * 33016 + "ÉTÉ is\nover\n"
        long = "n" * 120 + ".log.gz"
        members = {"a.log.gz": gzip.compress(b"alpha") + gzip.compress(b"\nmore"),
                   "c.txt": b"gamma", long: gzip.compress(text.encode())}
        self.write({"a.log": text, "a.log.gz": gzip.compress(text.encode()),
                    "cut.log.gz": gzip.compress(text.encode())[:-9],
                    "pax.tar.gz": archive(members, tarfile.PAX_FORMAT),
                    "gnu.tar.gz": archive(members, tarfile.GNU_FORMAT),
                    "none.tar.gz": archive({"c.txt": b""}, tarfile.PAX_FORMAT)})
        self.check("log", [
            ("a.log", expected("runstarted", "été IS over", forbidden=["error"])),
            ("a.log", expected("run.*ted"), "a.log does not hold 'run.*ted'"),
            ("a.log.gz", expected("run started", forbidden=["été"]),
             "a.log.gz:33018: 'été' is forbidden"),
            ("cut.log.gz", expected("run started"), "cut.log.gz: is cut short or damaged"),
            ("pax.tar.gz", expected("alpha more", "is over", forbidden=["gamma", "more run"])),
            ("gnu.tar.gz", expected(forbidden=["over"]),
             f"gnu.tar.gz/{long}:33019: 'over' is forbidden"),
            ("none.tar.gz", expected(forbidden=["error"]),
             "none.tar.gz: holds no log, such as *.log or *.log.gz"),
        ])

    def test_a_log_that_cannot_be_searched_is_broken(self):
        text = "".join(f"error {number ** 5}\n" for number in range(200))
        wide = "in UTF-16 or UTF-32"
        logs = {"late": (text.encode() + gzip.compress(b"error"), "partly compressed"),
                "zip": (b"PK\3\4....", "a zip archive"),
                "lzma": (lzma.compress(text.encode(), lzma.FORMAT_ALONE), "binary"),
                "bom": (text.encode("utf-16"), wide), "be": (text.encode("utf-16-be"), wide)}
        self.write({name: content for name, (content, _) in logs.items()})
        self.write({"a.log.gz": gzip.compress(b"error"), "empty.tar": bytes(10240),
                    "w.log.gz": gzip.compress(logs["bom"][0]),
                    "odd": b"\0" * 40 + b"\x1b[1m\1fine\x1b[0m\n"})
        self.call("tar", "--format=v7", "-cf", "v7", "a.log.gz")
        self.call("tar", "-cf", "w.tar", "w.log.gz")
        rule = {"type": "log", "expected": {"forbidden_pattern": ["error"]}}
        counting = {"n": {"file": "zip", "pattern": "error", "take": "count"}}
        self.expect([
            *((copying(name, rule), "broken", f"{name}: cannot be searched: it is {kind}")
              for name, (_, kind) in logs.items()),
            (copying("w.tar", rule), "broken", f"w.tar/w.log.gz: cannot be searched: it is {wide}"),
            (copying("v7", rule), "fail", "v7/a.log.gz:1: 'error' is forbidden"),
            (copying("empty.tar", rule), "fail",
             "empty.tar: holds no log, such as *.log or *.log.gz"),
            (copying("odd", rule), "pass"),
            ({**copying("zip"), "values": counting}, "broken",
             "zip: cannot be searched: it is a zip archive"),
            ({"command": "cat {root}/bom", "tally": {"pass": "ok", "fail": "error", "minimum": 0}},
             "broken", f"stdout: cannot be searched: it is {wide}")])

    def test_hdf5_datasets(self):
        script = ("import h5py\nwith h5py.File('a.h5', 'w') as f:\n"
                  "    f['A'] = [1, 2]; f['g/B'] = [[1, 2, 3]]")
        if subprocess.run(["/usr/bin/python3", "-c", script], cwd=self.folder,
                          capture_output=True, check=False).returncode:
            self.skipTest("h5py is not installed")
        if self.call("ttdiff", "--format", "hdf5", "a.h5", "a.h5", status=None).returncode:
            self.skipTest("built without HDF5")
        self.write({"a.dat": (self.folder / "a.h5").read_bytes(), "text.h5": "text"})
        self.check("hdf5_datasets", [
            ("a.h5", {"required": ["A", "/g/B"], "minimum_rows": {"A": 2, "g/B": 1}}),
            ("a.h5", {"required": ["C", "g"]},
             "a.h5 has no dataset 'C'", "a.h5: 'g' is a group, not a dataset"),
            ("a.h5", {"minimum_rows": {"g/B": 2}}, "a.h5: 'g/B' has 1 rows, fewer than 2"),
            ("a.dat", {"required": ["A"]}, "a.dat is not an HDF5 file that ends in .h5 or .hdf5"),
            ("text.h5", {"required": ["A"]},
             "text.h5 is not an HDF5 file that ends in .h5 or .hdf5"),
        ])

    def references(self, suffix, cases):
        """Each case is the reference's text, the output's, more of the rule, and the result."""
        for number, (stored, actual, _, _) in enumerate(cases):
            self.write({f"ref{number}{suffix}": stored, f"out{number}{suffix}": actual})
        done = self.run_entries([
            {"test_name": f"t{number}", **copying(
                f"out{number}{suffix}",
                {"type": "reference", "file": f"ref{number}{suffix}", **case[2]})}
            for number, case in enumerate(cases)])
        for number, case in enumerate(cases):
            with self.subTest(case=case):
                row = done.rows[f"t{number}"]
                self.assertEqual(row["result"], case[3], row)

    def test_reference_tables(self):
        def only(operator, value, column="id"):
            return {"filters": [{"column": column, "operator": operator, "value": value}]}
        near, far = (ecsv([*ROWS[:2], f"3 {energy} proton"]) for energy in (2.00001, 2.001))
        tiny, other_tiny = ecsv(["1 1e-12 a"]), ecsv(["1 2e-12 a"])
        self.references(".ecsv", [(ecsv(), *case) for case in [
            (near, {}, "pass"), (far, {}, "fail"), (far, {"tolerance": 1e-3}, "pass"),
            (far, {"absolute_tolerance": 0.01}, "pass"),
            (far, {"columns": ["id", "kind"]}, "pass"), (far, {"columns": ["e"]}, "fail"),
            (ecsv(ROWS[:2]), {}, "fail"), (ecsv(ROWS[::-1]), {}, "fail"),
            (ecsv(ROWS[::-1]), {"key_columns": ["id"]}, "pass"),
            (ecsv([*ROWS, ROWS[0]]), {"key_columns": ["id"]}, "fail"),
            (retyped("int64", "int32"), {}, "fail"), (retyped("TeV", "GeV"), {}, "fail"),
            (ecsv(meta="{}"), {}, "pass"), (ecsv(meta="{}"), {"metadata": True}, "fail"),
            (ecsv(), {"metadata": True}, "pass"),
            (far, only("equal", "gamma", "kind"), "pass"), (far, only("equal", 3), "fail"),
            (far, only("not_equal", 3), "pass"), (far, only("not_equal", 2), "fail"),
            (far, only("less", 3), "pass"), (far, only("less", 4), "fail"),
            (far, only("less_equal", 2), "pass"), (far, only("less_equal", 3), "fail"),
            (far, only("greater", 3, "e"), "pass"), (far, only("greater", 2), "fail"),
            (far, only("greater_equal", 500, "e"), "pass"), (far, only("greater_equal", 3), "fail"),
            (far, only("in", [1, 2]), "pass"), (far, only("in", [1, 3]), "fail"),
            (far, only("not_in", [3]), "pass"), (far, only("not_in", [1]), "fail"),
            (far, only("equal", 9), "broken"), (far, {"unordered": ["x"]}, "broken"),
            ("no table", {}, "fail"),
        ]] + [(tiny, other_tiny, {}, "fail"), (ecsv(["1 nan a"]), ecsv(["1 nan a"]), {}, "pass"),
              ("no table", ecsv(), {}, "broken")])

    def test_reference_trees(self):
        self.write({"ttkit.ini": "[workflow]\nignore_keys = schema_version\n"
                                 "path_anchors = static\n"})
        self.references(".yml", [
            ("{a: 1, b: [1, 2]}", "{b: [1, 2], a: 1}", {}, "pass"),
            ("[1, 2]", "[2, 1]", {}, "fail"),
            ("value: 1.0", "value: 1.000001", {}, "pass"),
            ("value: 1.0", "value: 1.001", {}, "fail"),
            ("value: 1 2", "value: 1 2.000001", {}, "pass"),
            ("x: 1.0", "x: 1.000001", {}, "fail"),
            ("x: 1.0", "x: 1.000001", {"tolerance_keys": "*"}, "pass"),
            ("schema_version: 1", "schema_version: 2", {}, "pass"),
            ("a: {schema_version: 1}", "a: {schema_version: 2}", {}, "fail"),
            ("p: /a/static/f", "p: /b/static/f", {}, "pass"),
            ("p: /a/static/f", "p: /a/static/g", {}, "fail"),
            ("a\n---\nb", "a\n---\nb", {}, "pass"), ("a\n---\nb", "a\n---\nc", {}, "fail"),
            ("a: 1", "a: 1", {"columns": ["a"]}, "broken"),
        ])
        self.write({"a.json": "{}", "a.yml": "{}"})
        self.check("reference",
                   [("a.json", {"file": "a.yml"}, "a.json is json, but its reference is yaml")])

    def test_reference_text(self):
        self.references(".txt", [
            ("x 1.0\n", "x 1.0\n", {}, "pass"), ("x 1.0\n", "x 1.0000001\n", {}, "fail"),
            ("x 1.0\n", "x 1.0000001\n", {"tolerance": 1e-6}, "pass"),
            ("x 1.0\n", "x 1.1\n", {"tolerance": 1e-6}, "fail"),
            ("pid 1\nx\n", "pid 2\nx\n", {"rules": ["^pid"]}, "pass"),
            ("pid 1\nx\n", "pid 2\ny\n", {"rules": ["^pid"]}, "fail"),
        ])

    def test_approval_creates_and_updates_references(self):
        entries = [{"test_name": name,
                    **copying(name, {"type": "reference", "file": f"refs/{name}"})}
                   for name in ("t.ecsv", "a.txt")]
        for rows in (ROWS, ROWS[:2]):
            self.write({"t.ecsv": ecsv(rows), "a.txt": "\n".join(rows)})
            self.assertEqual(set(self.run_entries(entries).results.values()), {"fail"})
            self.call("ttapprove", "--all")
            self.assertEqual(self.read("refs/t.ecsv"), ecsv(rows))
            self.run_entries(entries, status=0)

    def test_approval_shows_a_difference_that_the_tolerance_does_not_reach(self):
        self.write({"a.json": '{"x": 1.001}', "ref.json": '{"x": 1}'})
        rule = {"type": "reference", "file": "ref.json", "tolerance": 0.1}
        done = self.run_entries([{"test_name": "a", **copying("a.json", rule)}], status=1)
        self.assertIn("tolerance_keys", done.stdout)
        self.assertIn("1.001", self.call("ttapprove", status=None).stdout)

    def test_approval_shows_the_columns_and_rows_that_are_compared(self):
        rule = {"type": "reference", "file": "ref.ecsv", "columns": ["e"], "key_columns": ["kind"],
                "filters": [{"column": "id", "operator": "not_in", "value": [1, 7]}]}
        self.write({"ref.ecsv": ecsv(["1 77 gamma", "2 500 gamma", "88 2.25 proton"])})
        entries = [{"test_name": "a", **copying("t.ecsv", rule)}]
        self.run_entries(entries, status=1)
        shown = self.call("ttapprove", status=None).stdout.partition("is stored\n")[2]
        self.assertIn("2.25", shown)
        self.assertNotRegex(shown.partition("worst")[0], r"\b(77|88)\b")
        self.call("ttapprove", "--all")
        self.run_entries(entries, status=0)

    def test_approval_drops_nothing_that_was_not_compared(self):
        whole = "id,x,y\n1,5,6\n2,7,8\n2,9,9\n"
        first = {"filters": [{"column": "id", "operator": "equal", "value": 1}]}
        for rule, output, lost in [
                (first, "id,x,y\n1,0,6\n", "row 2"),
                (first, "id,x,y\n1,0,6\n2,7,8\n3,9,9\n", "row 3"),
                (first, "x,y\n0,6\n", "row 2"),
                ({**first, "key_columns": ["x"]}, "id,x,y\n1,5,0\n2,7,8\n2,4,9\n", "row 3"),
                ({"columns": ["x"]}, "id,x\n1,0\n2,7\n2,9\n", "the column 'y'"),
                ({**first, "columns": ["x"]}, "id,x,y\n2,1,1\n2,1,1\n1,0,0\n", None)]:
            with self.subTest(rule=rule, output=output):
                self.write({"ref.csv": whole, "a.csv": output})
                entry = copying("a.csv", {"type": "reference", "file": "ref.csv", **rule})
                done = self.run_entries([{"test_name": "a", **entry}], status=1)
                approval = self.call("ttapprove", "--all", status=2 if lost else 0)
                self.assertEqual(self.read("ref.csv"), whole if lost else output)
                for said in (done.stdout, approval.stderr) if lost else ():
                    self.assertIn(f"cannot be approved: its reference would lose {lost}", said)

    def test_folders_are_filled_in_in_paths(self):
        self.write({"s.yml": "data: [{table_columns: [{name: id}]}]"})
        entry = copying("t.ecsv", {"type": "reference", "file": "{root}/r.ecsv"},
                        {"type": "data_schema", "schema": "{root}/s.yml"})
        entry["values"] = {"n": {"file": "{scratch}/t.ecsv", "column": "id"}}
        self.expect([(entry, "fail", "t.ecsv is new: it has no standard")])
        self.call("ttapprove", "--all")
        self.assertEqual(self.read("r.ecsv"), ecsv())
        self.expect([(entry, "pass"),
                     ({**copying("{root}/t.ecsv"), "command": "true"}, "broken",
                      "'t.ecsv' is outside the scratch folder")])

    def test_xfail_does_not_hide_a_missing_reference(self):
        def excused(name, reference):
            return {**copying(name, {"type": "reference", "file": reference}), "xfail": "bug"}
        self.write({"a.txt": "a\n", "b.txt": "b\n"})
        why = "does not exist, so nothing was compared; xfail does not excuse that"
        self.expect([(excused("a.txt", "b.txt"), "known", "a.txt differs"),
                     (excused("a.txt", "no.txt"), "broken", f"no.txt: {why}"),
                     (excused("t.ecsv", "no.ecsv"), "broken", f"no.ecsv: {why}")])

    def test_external_validators(self):
        self.write({"ttkit.ini": "[validator.own]\ncommand = {root}/own {file} {rule} {config}\n"
                                 "[validator.lost]\ncommand = no-such-validator\n",
                    "own": "#!/usr/bin/env python3\nimport json, os, sys\n"
                           "rule, config = (json.load(open(name)) for name in sys.argv[2:])\n"
                           "print(os.path.basename(sys.argv[1]), rule['with'], config)\n"
                           "sys.exit(rule['status'])\n"})

        def own(status):
            rule = {"type": "own", "status": status, "with": "${static:x}"}
            return {**copying("t.ecsv", rule), "configuration": {"a": 1},
                    "command": ["sh", "-c", "cp {root}/t.ecsv ."]}
        said = "t.ecsv: t.ecsv static/x {'a': 1}"
        self.expect([
            (own(0), "pass"), (own(1), "fail", said), (own(77), "skip", said),
            (own(3), "broken", "t.ecsv: the validator exited with status 3"),
            ({**copying("t.ecsv", {"type": "tabel"}), "xfail": "no excuse"}, "broken",
             "the validator 'tabel' is not built in, and ttkit.ini has no [validator.tabel]; "
             "did you mean 'table'?")])
        done = self.run_entries([{"test_name": "a", **copying("t.ecsv", {"type": "lost"})}])
        self.assertEqual(done.results, {"a": "broken"})

    def test_all_failures_are_reported_each_with_its_line(self):
        done = self.run_text("""\
- test_name: a
  command: cp {root}/t.ecsv .
  integration_tests:
  - test_outputs:
    - file: absent.csv
      validations: [{type: table}]
    - file: t.ecsv
      validations:
      - type: table
        reason: one of each
        minimum_rows: 9
        columns:
          id: {range: {maximum: 2}}
      - {type: format, format: ecsv}
      - {type: metadata, required_keys: [x]}
""", status=1)
        self.assertEqual([(each["line"],
                           each.get("reason")) for each in done.rows["a"]["findings"]],
                         [(6, None), (12, "one of each"), (14, "one of each"), (16, None)])
        self.assertEqual(done.rows["a"]["assertions"], {"passed": 2, "failed": 3})
