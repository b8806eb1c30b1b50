"""Workflow files: what is run, how, and which mistakes are refused."""

import json
import shutil

from harness import SOURCE
from workflows import WorkflowTest, problems

# Leaves its arguments, and the file that follows --config, in the root.
RECORDER = """#!/bin/sh
printf '%s\\n' "$@" > "$(dirname "$0")/arguments"
[ "$1" != --config ] || cp "$2" "$(dirname "$0")/config"
"""


def outputs(*items):
    return {"integration_tests": [{"test_outputs": list(items)}]}


def shell(script, **more):
    return {"command": ["sh", "-c", script], **more}


class RunningTest(WorkflowTest):
    def test_configuration_keeps_its_text_order_and_quoting(self):
        self.write({"app": RECORDER, "ttkit.ini": "[workflow]\npath_keys = output_path\n"})
        done = self.run_text("""\
- application: ./app
  test_name: a
  configuration:
    version: 7.10
    label: '7.10'
    danger: $(touch x); `y`
    name: >-
      long

      name
    output_path: out
""", "--set", "extra=1.0", status=0)
        self.assertEqual(done.results, {"./app_a": "pass"})
        self.assertRegex(self.read("config"),
                         r"\Aversion: 7\.10\nlabel: '7\.10'\ndanger: \$\(touch x\); `y`\n"
                         r"name: >-\n  longname\noutput_path: /\S+/workflow/[^/]+/out\n"
                         r"extra: 1\.0\n\Z")

    def test_a_lone_true_is_an_option(self):
        self.write({"app": RECORDER})
        self.run_text("- {application: ./app, configuration: {HELP: true}}", status=0)
        self.assertEqual(self.read("arguments"), "--help\n")

    def test_configuration_as_arguments(self):
        self.write({"app": RECORDER, "ttkit.ini": "[workflow]\npass_config = args\n"})
        text = """\
- application: ./app
  configuration:
    {a: x y, b: [1, 2.50], c: true, d: false, e: null, f: '', g: [], model_version: 6.0.2,
     layout: {by_version: {'<7.0.0': old, '>=7, <10': new}}}
"""
        self.run_text(text, status=0)
        self.assertEqual(self.read("arguments").splitlines(), [
            "--a", "x y", "--b", "1", "2.50", "--c", "--model_version", "6.0.2", "--layout", "old"])
        self.run_text(text, "--variant", "7.0.0")
        self.assertTrue(self.read("arguments").endswith("7.0.0\n--layout\nnew\n"))
        self.run_text(text, "--variant", "10.0")
        self.assertTrue(self.read("arguments").endswith("--model_version\n10.0\n"))
        done = self.run_text("- {application: ./app, configuration: {a: {b: 1}}}", status=2)
        self.assertEqual(problems(done.rows["./app"]),
                         ["t.yml:2: 'a' holds a mapping, which cannot be an argument"])

    def test_commands_are_not_given_to_a_shell(self):
        self.write({"app": RECORDER})
        self.run_text("""\
- test_name: a
  command: "{root}/app 'a b' ${word} $HOME '>' * $${word}"
  matrix: {word: [c d]}
""", status=0)
        self.assertEqual(self.read("arguments").splitlines(),
                         ["a b", "c d", "$HOME", ">", "*", "${word}"])

    def test_status_environment_timeout_skips_and_expected_failures(self):
        done = self.run_entries([
            shell("exit 3", test_name="wanted", exit_status=3),
            shell("exit 0", test_name="unwanted", exit_status=3),
            shell('[ "$A" = 1.50 ] && [ -z "${HOME+set}" ] && [ -f "$B" ]', test_name="env",
                  env={"A": "1.50", "HOME": None, "B": "{root}/t.yml"}),
            {"test_name": "slow", "command": "sleep 20", "timeout": 0.1},
            {"test_name": "absent", "command": "./no-such-program"},
            shell("exit 1", test_name="skipped", skip_integration_test="not today"),
            shell("exit 1", test_name="xfail", xfail="bug 7"),
            shell("exit 0", test_name="xpass", xfail="bug 7"),
            shell("exit 1", test_name="no_xfail", xfail=False),
        ], status=2)
        self.assertEqual(done.results, {
            "wanted": "pass", "unwanted": "fail", "env": "pass", "slow": "fail", "absent": "broken",
            "skipped": "skip", "xfail": "known", "xpass": "pass", "no_xfail": "fail"})

    def test_preparation_and_resources(self):
        self.write({
            "ttkit.ini": "[workflow]\npass_config = args\nresources = $WHERE\n",
            "res/static/in.json": '{"table": "${generated:t.txt}"}',
            "make": '#!/bin/sh\necho made > "$4/$2"\n',
            "use": '#!/bin/sh\ncat "$2" "$4" > "$(dirname "$0")/seen"\n'})
        text = """\
- application: ./use
  preparation:
  - {application: ./make, configuration: {output_file: p.txt, output_path: /elsewhere}}
  configuration: {a: "${prepared:p.txt}", b: "${static:in.json}"}
"""
        self.run_text(text, env={"WHERE": "res"}, status=0)
        self.assertEqual(self.read("seen"),
                         f'made\n{{"table": "{self.folder}/res/generated/t.txt"}}')
        self.assertIn("there is no folder of resources", self.run_text(text, status=2).stdout)
        self.run_text(text, "--resources", "res", status=0)

    def test_a_failed_preparation_ends_the_case(self):
        self.run_entries([shell("touch {root}/ran", test_name="a",
                                preparation=[{"command": "false"}])], status=1)
        self.assertFalse((self.folder / "ran").exists())

    def test_an_earlier_output_in_the_root_is_not_taken_for_a_new_one(self):
        self.write({"ttkit.ini": "[workflow]\nrun_in = root\nstdin = y\n", "out/a": ""})
        self.expect([
            (shell('read answer && [ $answer = y ] && [ -f out/a ]'), "pass"),
            ({"command": "true", "configuration": {"to": "out"},
              **outputs({"path_descriptor": "to", "file": "a"})}, "fail", "out/a was not written")])

    def test_equal_ids_are_numbered_and_programs_get_auto_cases(self):
        self.write({"ttkit.ini": "[workflow]\nauto_cases = yes\n"})
        done = self.run_entries([{"application": "true", "test_name": name}
                                 for name in ("a", "a", "a0")], status=0)
        self.assertEqual(sorted(done.results), [
            "true_a0", "true_a1", "true_a2", "true_auto-help", "true_auto-no_config",
            "true_auto-version"])

    def test_an_id_means_one_case_whichever_files_are_chosen(self):
        self.write({"ttkit.ini": "", "bad.workflow.yml": "[", **{
            f"{name}/t.yml": f"applications: [{{test_name: t, command: '{name}'}}]\n"
            for name in ("false", "true")}})
        self.assertEqual(self.ttrun(status=2).results["t1"], "pass")
        self.assertEqual(self.ttrun("true").results, {"t1": "pass"})
        self.assertEqual(self.ttrun("true/t.yml", "false", status=1).results,
                         {"t0": "fail", "t1": "pass"})

    def test_variants(self):
        def entry(name, version, **more):
            return {"test_name": name, "command": "true",
                    "configuration": {"model_version": version}, **more}
        entries = [entry("plain", "6.0.2"),
                   entry("own", "6.0.2", model_version_use_current=True),
                   entry("limited", ["6.0.2", "7.0.0"],
                         **outputs({"file": "absent", "model_versions": ["7.0.0"]}))]
        for arguments, results in (([], "pass pass fail"),
                                   (["--variant", "6.0.2"], "pass pass pass"),
                                   (["--model_version", "7.0.0"], "skip skip fail"),
                                   (["--variant", "6.0.2,6.1"], "skip skip pass")):
            done = self.run_entries(entries, *arguments)
            self.assertEqual(" ".join(done.results[each["test_name"]] for each in entries), results)
        for version, why in (("6.0", "it ran, but its outputs are for model_version 6.0.2"),
                             ("6.0.20", "it runs only with model_version 6.0.2")):
            self.assertEqual(problems(self.run_entries(entries, "--variant", version).rows["own"]),
                             [why])

    def test_only_workflow_files_are_read(self):
        self.write({"other.yml": "a: [", "sub/b.yaml": "applications: [{application: 'true'}]"})
        self.assertEqual(self.ttrun().results, {"true": "pass"})
        self.write({"c.workflow.yml": "aplications: []"})
        self.assertIn("c.workflow.yml:1: unknown key 'aplications' in a workflow file; "
                      "did you mean 'applications'?", self.ttrun(status=2).stderr)
        self.write({"ttkit.ini": "[workflow]\nfiles = sub/*\n"})
        self.assertEqual(self.ttrun().results, {"true": "pass"})

    def test_a_file_in_another_form_is_not_passed_over(self):
        entries = [{"test_name": "a", "command": "true"}]
        for text in (json.dumps({"applications": entries}, indent=1),
                     f"applications: {entries}".encode("utf-16"),
                     f"'applications': {entries}".encode("utf-16"),
                     f"# note\n  applications: {entries}", f'"applications": {entries}',
                     f"collection: [a, {{b: c}}]\napplications : {entries}",
                     f"collection: a\rapplications: {entries}", f"? applications\n: {entries}",
                     f"--- {{collection: a,\n  applications: {entries}}}"):
            with self.subTest(text=text):
                self.write({"t.yml": text})
                self.assertEqual(self.ttrun().results, {"a": "pass"})
        self.write({"u.yml": "{applications: [{command: a"})
        self.assertIn("u.yml:", self.ttrun(status=2).stderr)

    def test_the_word_applications_does_not_make_a_workflow(self):
        texts = ["a:\n  applications: []", "a: applications\nb: [", "- applications\n- b",
                 "{a: {applications: []}, b: applications}", '{"a": {"applications": []}}',
                 "{{ if x }}\na:\n  applications: []", "  a: |\n    applications: []",
                 "[" * 100000 + "applications"]
        self.write({f"{number}.yml": text for number, text in enumerate(texts)})
        done = self.run_text("- {application: 'true'}", status=0)
        self.assertEqual((done.results, done.stderr), ({"true": "pass"}, ""))

    def test_a_file_saved_on_windows(self):
        self.write({"t.yml": "\ufeffapplications:\r\n- test_name: a\r\n  command: 'true'\r\n"})
        self.assertEqual(self.ttrun().results, {"a": "pass"})


class SimtoolsSettingsTest(WorkflowTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(SOURCE / "data/examples/simtools", self.folder, dirs_exist_ok=True)

    def results(self, *entries, env=None):
        self.write({"tests/integration_tests/config/a.yml": json.dumps({"applications": [
            {"test_name": f"t{number}", **entry} for number, entry in enumerate(entries)]})})
        done = self.ttrun(status=None, env=env)
        return [done.results[f"t{number}"] for number in range(len(entries))], done

    def test_logs_are_scanned(self):
        results, done = self.results(shell("echo INFO:: error; echo \"got 'x_error'\""),
                                     shell("echo; echo 'Error: has failed' >&2"))
        self.assertEqual(results, ["pass", "fail"])
        self.assertEqual(problems(done.rows["t1"]), ["1 line matches scan_errors"])

    def test_markers(self):
        entries = (shell("true", requires_mongodb=True), shell("true", requires_mongodb=False),
                   shell("true", skip_for_production_db=True),
                   shell("echo URLError >&2; exit 1", xfail_network_error=True),
                   shell("echo KeyError >&2; exit 1", xfail_network_error=True),
                   shell("echo URLError >&2", xfail_network_error=True))
        self.assertEqual(self.results(*entries)[0], "pass pass pass known fail fail".split())
        env = {"SIMTOOLS_SIMULATION_MODELS_PATH": "x", "SIMTOOLS_DB_API_USER": "simpipe"}
        self.assertEqual(self.results(*entries, env=env)[0][:3], ["skip", "pass", "skip"])

    def test_its_own_validators_are_broken_without_simtools(self):
        self.write({"ttkit/simtools.py": ""})
        entry = shell("true", **outputs({"file": "stdout", "validations": [{"type": "simtel"}]}))
        self.assertEqual(self.results(entry)[0], ["broken"])


class MistakeTest(WorkflowTest):
    def test_mistakes_break_their_case_and_say_where(self):
        def validation(rule):
            return outputs({"file": "a", "validations": [rule]})
        self.write({"ttkit.ini": "[workflow]\npath_keys = to\n"})
        done = self.expect([({"command": "true", **entry}, "broken", message) for entry,
                            message in [
            ({"timout": 1}, "unknown key 'timout' in an entry; did you mean 'timeout'?"),
            ({"timeout": "1"}, "'timeout' must be a number from 0, not the quoted text '1'"),
            ({"exit_status": 256}, "'exit_status' must be from 0 to 255"),
            ({"configuration": [1]}, "'configuration' must be a mapping, not a list"),
            ({"env": {"A": []}}, "'env' must map names to text"),
            ({"command": []}, "'application' or 'command' is needed"),
            ({"configuration": {"to": "../x"}}, "'../x' is outside the scratch folder"),
            ({"configuration": {"to": "/tmp"}}, "'/tmp' is outside the scratch folder"),
            (outputs({"file": "a/../../b"}), "'a/../../b' is outside the scratch folder"),
            (outputs({"file": "a", "output_sub_path": ".."}), "'..' is outside the scratch folder"),
            (outputs({"file": "a", "path_descriptor": "to"}), "the configuration has no path 'to'"),
            (outputs({}), "an output needs 'file'"),
            ({"integration_tests": [{"output_file": "a"}]},
             "'output_file' is an older key that checks nothing; list the file under "
             "'test_outputs'"),
            ({"preparation": [{"application": "true", "configuration": {"output_file": "../a"}}]},
             "'../a' is outside the preparation folder"),
            ({"command": "cat ${prepared:a}"}, "'${prepared:a}' needs a 'preparation'"),
            ({"command": "cat ${statik:a}"},
             "unknown reference '${statik:...}'; did you mean 'static'?"),
            (validation({"type": "table", "minimum_row": 1}),
             "unknown key 'minimum_row' in a table validation; did you mean 'minimum_rows'?"),
            (validation({"type": "table", "columns": {"a": {"range": {"unit": "m"}}}}),
             "a range needs 'minimum' or 'maximum'"),
            (validation({"type": "log", "expected": {}}), "'expected' lists no pattern"),
        ]])
        for number in range(len(done.rows)):
            self.assertRegex(problems(done.rows[f"t{number}"])[0], rf"^t\.yml:{number + 2}: ")

    def test_a_repeated_key_is_not_passed_over(self):
        done = self.run_text("- test_name: a\n  command: 'true'\n  assert: [1 < 0]\n  assert: []\n")
        self.assertEqual(problems(done.rows["a"]), ["t.yml:5: the key 'assert' is given twice"])

    def test_an_unquoted_root_gets_a_hint(self):
        done = self.run_text("- test_name: a\n  command: {root}/solver -n 1\n", status=2)
        self.assertRegex(done.stderr, r"t\.yml:3: not YAML: .*starts with \{root\} needs quotes")

    def test_bad_settings(self):
        for text, message in (("[workflow]\nrun_in = home", "run_in: must be scratch or root"),
                              ("[workflow]\npath_key = a", "did you mean 'path_keys'?"),
                              ("[workflow]\nscan_errors = none.txt", "scan_errors: "),
                              ("[validator.x]\ncommand =", "needs a command"),
                              ("[marker.x]\nxfail_output = (", "ttkit.ini:2: ")):
            self.write({"ttkit.ini": text + "\n"})
            self.assertIn(message, self.run_text("- {application: 'true'}", status=2).stderr)


class ExampleTest(WorkflowTest):
    def test_the_example_passes_and_its_external_validator_can_fail(self):
        shutil.copytree(SOURCE / "data/examples/workflow", self.folder, dirs_exist_ok=True)
        self.assertEqual(set(self.ttrun().results.values()), {"pass"})
        text = self.read("throw.workflow.yml").replace("column: distance", "column: height")
        (self.folder / "throw.workflow.yml").unlink()
        self.write({"throw.workflow.yml": text})
        self.assertIn("out/flight.ecsv: row 6: height goes from", self.ttrun(status=1).stdout)
