"""A workflow that would check less than it seems to is refused."""

from workflows import WorkflowTest, problems


def in_arguments(operator):
    return (f"no shell sees this command, so '{operator}' would be part of its arguments; "
            "use sh -c '...', or quote it if that is meant")


class MistakeTest(WorkflowTest):
    def test_shell_operators_are_refused_unless_quoted(self):
        self.expect([
            *(({"command": command}, "broken", in_arguments(operator)) for command, operator in [
                ("echo solved && false", "&&"), ("echo a; false", ";"), ("echo a|grep b", "|"),
                ("echo a >out", ">"), ("echo a 2>&1", ">&"), ("echo n=1; false", ";"),
                ("echo $(false)", "$("), ("echo `false`", "`"), ("echo n=1&&false", "&&")]),
            ({"command": "true", "preparation": [{"command": "echo a || b"}]}, "broken",
             in_arguments("||")),
            ({"command": ["echo", "&&", "false"]}, "broken",
             "no shell sees this command, so '&&' would be one of its arguments; use sh -c "
             "'...', or write the command as one string and quote it there"),
            ({"command": "echo '&&' \"|\" \\; --columns=a;b"}, "pass"),
            ({"command": ["sh", "-c", "true && true"]}, "pass")])

    def test_keys_work_in_any_letter_case_but_only_once(self):
        def entry(**keys):
            return {"Command": "echo e 5", "VALUES": {"e": {"Pattern": r"e (\S+)"}},
                    "Assert": [{"Value": "e", **keys}]}
        done = self.run_entries([{"test_name": "right", **entry(Equals=5)},
                                 {"Test_Name": "wrong", **entry(Equals=6)},
                                 {"test_name": "twice", **entry(equals=5, Equals=6)}])
        self.assertEqual(done.results, {"right": "pass", "wrong": "fail", "twice": "broken"})
        self.assertEqual(problems(done.rows["twice"]), ["t.yml:4: the key 'equals' is given twice"])

    def test_a_validator_s_command_has_no_shell_either(self):
        self.write({"ttkit.ini": "[validator.v]\ncommand = true && false\n"})
        done = self.run_entries([{"test_name": "t", "command": "true"}], status=2)
        self.assertIn("ttkit.ini:2: " + in_arguments("&&"), done.stderr)

    def test_an_axis_must_reach_something(self):
        def run(command, **more):
            done = self.run_entries([{
                "test_name": "t", "command": command, "matrix": {"n": [1, 4]},
                "values": {"e": {"pattern": r"e (\S+)"}},
                "across": [{"value": "e", "over": "n", "expect": "agrees"}], **more}])
            return done.returncode, [text for row in done.rows.values() for text in problems(row)]
        for wrong in "$n", "{n}":
            self.assertEqual(run(f"echo e 5 {wrong}"), (2, [
                f"t.yml:2: '{wrong}' is not filled in, so the axis 'n' reaches no program; "
                "did you mean '${n}'?"]))
        self.assertEqual(run("echo e 5 $name"), (2, [
            "t.yml:2: no program or value depends on the axis 'n', so this would compare "
            "identical runs; write '${n}' in the command, or in 'env' to repeat a run on purpose"]))
        self.assertEqual(run("sh -c 'echo e 5 $n'", env={"n": "${n}"}), (0, []))

    def test_letter_case_of_names_and_choices_does_not_count(self):
        self.write({"BEAM.CHECK": "@Command 'false';",
                    "ttkit.ini": "[validator.rowCount]\ncommand = false\n",
                    "A.YML": "applications:\n- test_name: a\n  command: echo\n"
                             "  integration_tests:\n  - test_outputs:\n"
                             "    - {file: stdout, validations: [{type: rowCount}]}\n"})
        self.assertEqual(self.ttrun(status=1).results, {"BEAM.CHECK": "fail", "a": "fail"})
