"""Case lists on targets."""

import csv
import json
import shutil
import unittest

from harness import SOURCE, ProgramTest

TARGETS = """
[target.plain]
tags = linear integer
suffixes = .sh
command = sh {files} {options}
default_options = threads={threads}
message_pattern = "^note: (.*)"
[target.small]
base = plain
unsupported_tags = integer
[target.bare]
suffixes = .sh
command = sh {files}
[target.filed]
base = bare
objective_file = answer
objective_pattern = (.+)
[target.scripted]
suffixes = .sh
command = sh {root}/show {script}
script_begin = begin {target}
script_option = "option {name} '{value}'"
script_file = model
script_file.dat = data
script_solve = solve
script_value = print {n} {expr}
"""


class CaseListTest(ProgramTest):
    def run_list(self, cases, targets="plain", *arguments, status=0, **scripts):
        self.write({"ttkit.ini": TARGETS, "modellist.json": json.dumps(cases, indent=1),
                    **{f"{name}.sh": text for name, text in scripts.items()}})
        return self.ttrun("--target", targets, *arguments, status=status)

    def test_answers_are_held_to_the_tolerance(self):
        expected = {"near": (1000, "1000.009"), "far": (1000, "1000.011"), "zero": (0, "9e-6"),
                    "word": ("low", "low"), "case": ("low", "Low"), "text": (1, "1 kg"),
                    "nan": (float("nan"), "nan")}
        cases = [{"name": name, "values": {"x[1]": value}} for name, (value, _) in expected.items()]
        done = self.run_list(
            [*cases, {"name": "silent", "objective": 0}], status=1, silent="echo an objective = 0",
            **{name: f"echo 'x[1] = {answer}'" for name, (_, answer) in expected.items()})
        self.assertEqual({name for name, result in done.results.items() if result == "pass"},
                         {"near@plain", "zero@plain", "word@plain"})
        self.assertRegex(done.stdout, r"modellist.json:\d+: x\[1\] is 1000.011, but 1000 is "
                                      r"expected: error 0.011, limit 0.01")
        self.assertIn("objective has no answer", done.stdout)

    def test_a_lone_cr_or_a_byte_order_mark_hides_no_answer(self):
        done = self.run_list([{"name": "m", "values": {"x": 5, "y": 1}}],
                             m="printf '\ufeffy = 1\\nx = 2\\n50%%\\rx = 5\\rnote: a\\rnote: b'")
        self.assertEqual(done.rows["m@plain"]["values"]["message"], "b")

    def test_a_fifo_is_not_waited_for(self):
        done = self.run_list([{"name": "a"}, {"name": "b"}], "filed", status=2, a="mkfifo answer",
                             b="rm ttkit/stdout; mkfifo ttkit/stdout")
        for row in done.rows.values():
            self.assertIn("is not a regular file", row["summary"])

    def test_status_77_skips_with_the_last_line_as_the_reason(self):
        done = self.run_list([{"name": name} for name in ("says", "silent", "runs")], runs="true",
                             says="printf 'hello\\nno licence\\n\\n' >&2; exit 77",
                             silent="exit 77")
        self.assertEqual({name: (row["result"], row.get("summary"))
                          for name, row in done.rows.items()},
                         {"says@plain": ("skip", "no licence"), "runs@plain": ("pass", None),
                          "silent@plain": ("skip", "the program skipped it")})

    def test_tags_and_options_decide_what_a_target_runs(self):
        done = self.run_list([{"name": "m", "tags": ["integer"]},
                              {"name": "m o", "options": {"ANYSOLVER_options": "a=1"}},
                              {"name": "m p", "options": {"presolve": 0}},
                              {"name": "m q", "options": {"other_options": "x", "comment": "y"}}],
                             "plain,small,bare", m="true")
        self.assertIn("plain   small   bare    case\n"
                      "pass    skip    skip    m\n"
                      "pass    pass    skip    m o\n"
                      "pass    pass    pass    m q\n", done.stdout)
        self.assertIn("m p@plain: plain cannot set the option 'presolve'", done.stdout)

    def test_a_solvers_own_options_replace_those_for_any(self):
        options = {"ANYSOLVER_options": "any", "small_options": "own 'two words'"}
        done = self.run_list([{"name": "m", "options": options}], "plain,small",
                             "--options", "last", "--nthreads", 3, m='IFS=,; echo "note: $*"')
        self.assertEqual([done.rows[name]["values"]["message"] for name in ("m@plain", "m@small")],
                         ["threads=3,any,last", "threads=3,own,two words,last"])

    def test_the_script_comes_from_the_templates_and_values_stay_strings(self):
        self.write({"show": 'cat "$1" >>"${0%/*}/seen"; echo @1 = 7', "m.dat": ""})
        self.run_list([{"name": "m", "files": ["m.sh", "m.dat"], "values": {"x": 7},
                        "options": {"ANYSOLVER_options": "it's", "presolve": 0}},
                       {"name": "m", "tags": ["script"]}], "scripted", "--jobs", 1, m="")
        self.assertEqual(self.read("seen"), "begin scripted\noption scripted_options 'it''s'\n"
                         "option presolve '0'\nmodel\ndata\nsolve\nprint 1 x\n"
                         "begin scripted\nmodel\n")

    def test_an_old_file_in_a_copied_folder_is_no_answer(self):
        self.write({"ttkit.ini": "[target.t]\nsuffixes = .sh\ncommand = sh {files}\n"
                                 "objective_file = out\nobjective_pattern = (.+)\n",
                    "out": "5\n", "m.sh": "test -e m.sh",
                    "modellist.json": '[{"name": "m", "tags": ["cd"], "objective": 5}]'})
        self.assertIn("objective has no answer", self.ttrun("--target", "t", status=1).stdout)

    def test_a_bad_entry_breaks_only_itself_and_a_stray_key_is_named(self):
        done = self.run_list([{"name": "absent"}, {"name": "m", "objective": "high"}, 3,
                              {"name": "m", "valies": {}}], status=2, m="true")
        self.assertEqual(done.results, {"absent@plain": "broken", "m@plain": "broken",
                                        "case 3@plain": "broken", "m #2@plain": "broken"})
        self.assertIn("did you mean 'values'?", done.stdout)

    def test_a_list_needs_a_target_that_exists(self):
        self.assertIn("did you mean 'plain'?", self.run_list([], "plian", status=2).stderr)
        self.assertEqual(self.ttrun(status=2).results, {"modellist.json": "broken"})

    def test_folders_and_unlisted_models_are_chosen(self):
        self.write({"ttkit.ini": f"[workflow]\ntest_files = **/*.sh\n{TARGETS}", "a/extra.sh": "",
                    "a/m.sh": "", "a/modellist.json": '\ufeff[{"name": "m"}]\r\n',
                    "a/b/modellist.json": '[{"name": "n", "files": ["../m.sh"]}]'})
        for arguments, names in (((), {"a/m", "a/b/n"}), (("--nonrecursive",), {"a/m"}),
                                 (("--nonrecursive", "--allfiles"), {"a/m", "a/extra.sh"})):
            self.assertEqual(set(self.ttrun("--target", "plain", "--dir", "a", *arguments).results),
                             {f"{name}@plain" for name in names})
        self.assertEqual(self.call("ttrun", "--unlisted", status=1).stdout.splitlines()[:-1],
                         ["a/extra.sh: no case runs it"])

    def test_the_csv_report_keeps_formulas_as_text(self):
        self.run_list([{"name": '=HYPERLINK("a", "b")', "files": ["m.sh"], "objective": -2}],
                      "plain", "--reportstub", "out", m="echo objective = -2; echo 'note: @cmd'")
        (row,) = csv.DictReader(self.read("out-work-linux-plain.csv").splitlines())
        self.assertEqual([row[key] for key in ("Name", "Expected_Obj", "plain-Obj", "plain-Result",
                                               "plain-SolverMsg", "Nnz")],
                         ["'=HYPERLINK(\"a\", \"b\")", "-2", "-2", "pass", "'@cmd", "-"])

    @unittest.skipUnless(shutil.which("glpsol"), "needs glpk-utils")
    def test_the_example_runs_glpsol_and_catches_a_changed_model(self):
        self.write({path.name: path.read_bytes()
                    for path in (SOURCE / "data/examples/targets").iterdir()})
        rows = self.ttrun("--target", "glpsol,plain").rows
        self.assertEqual(rows["workshop@glpsol"]["values"]["status"], "INTEGER OPTIMAL")
        self.assertEqual(rows["circle@plain"]["result"], "pass")
        self.write({"workshop.mod": self.read("workshop.mod").replace("55", "56")})
        self.assertIn("objective is 324, but 320 is expected",
                      self.ttrun("--target", "glpsol", status=1).stdout)

    @unittest.skipUnless(shutil.which("glpsol"), "needs glpk-utils")
    def test_glpsol_passes_just_the_models_that_it_solves(self):
        good = "var x >= 0; minimize o: x; s.t. a: x >= 0;"
        data = "param p; var x >= p; minimize o: x - 2;"
        passing = {
            "plain": good, "solve": good + " solve;\ndisplay x;\nend;\n", "inline": good + " end;",
            "hidden": good + " # solve; end;\n/* solve;\ndata; */ printf '; end; #';\r\nend\r\n;",
            "block": good + " solve; for {i in 1..2} { printf 'a'; } end; junk",
            "data": data + " data; param p := 2; end;", "model": good}
        failing = {"infeasible": good + " s.t. b: x <= -1; end;",
                   "unbounded": "var x >= 0; maximize o: x;",
                   "integer": "var x integer; minimize o: x; s.t. a: 0.2 <= x <= 0.8;"}
        models = {**passing, **failing}
        cases = [{"name": name, "objective": 0, "values": {"0 * x": 0}} for name in models]
        cases += [{"name": "two", "files": ["inline.mod", "more.mod", "q.dat"], "objective": 3}]
        self.write({"modellist.json": json.dumps(cases), "q.dat": "param q := 1;",
                    "more.mod": "param p; param q; s.t. b: x >= p + q;\ndata;\nparam p := 2;",
                    **{f"{name}.mod": text for name, text in models.items()},
                    **{name: (SOURCE / "data/examples/targets" / name).read_bytes()
                       for name in ("ttkit.ini", "glpsol.sh")}})
        done = self.ttrun("--target", "glpsol", status=1)
        self.assertEqual(done.results, {f"{name}@glpsol": "fail" if name in failing else "pass"
                                        for name in (*models, "two")})
        self.assertEqual(done.stdout.count("glpsol found no solution"), len(failing))
