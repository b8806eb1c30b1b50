"""A failure's command, and --program, --wrap, --debug and --shell, in every test format."""

import json
import shutil
import unittest

from harness import ProgramTest

SOLVER = '#!/bin/sh\necho "x = {}" | tee result\n'
CHECK = "@Command 'true'; @Command 'old/solver a' {expected_output: 'x = 1'};"
WORKFLOW = """\
applications:
- test_name: t
  preparation: [{command: touch prepared}]
  command: old/solver a
  integration_tests:
  - test_outputs: [{file: result, validations: [{type: reference, file: expected}]}]
"""
SUITES = {
    "plain": {"ttkit.ini": "[tests.t]\neach = *.in\nrun = old/solver {name}\n", "a.in": "",
              "a.expected": "x = 1\n"},
    "texttest": {"config.app": "executable:${TEXTTEST_ROOT}/old/solver\n"
                               "filename_convention_scheme:standard\n",
                 "testsuite.app": "t\n", "t/options.app": "a\n", "t/stdout.app": "x = 1\n",
                 "t/stderr.app": ""},
    "check": {"t.check": CHECK},
    "workflow": {"t.yml": WORKFLOW, "expected": "x = 1\n"},
    "cases": {"ttkit.ini": "[run]\ntargets = one\n[target.one]\nsuffixes = .mod\n"
                           "command = {root}/old/solver a\n",
              "modellist.json": json.dumps([{"name": "t", "values": {"x": 1}}]), "t.mod": ""},
}


class DebuggingTest(ProgramTest):
    def make(self, name, answer=1):
        shutil.rmtree(self.folder)
        self.write({**SUITES[name], "old/solver": SOLVER.format(answer)})

    def in_each_format(self, scenario, answer=1):
        for name in SUITES:
            with self.subTest(name):
                self.make(name, answer)
                scenario()

    def test_a_failure_shows_its_command(self):
        def scenario():
            done = self.ttrun(status=1)
            self.assertRegex(done.stdout, r"\n    command: \S*old/solver a\n")
            row, = done.rows.values()
            self.assertRegex(row["commands"][-1], r"^\S*old/solver a$")
        self.in_each_format(scenario, answer=2)

    def test_the_command_names_its_input(self):
        self.make("texttest", answer=2)
        self.write({"t/stdin.app": "", "t/options.app": "'a b'\n"})
        self.assertIn(f"    command: {self.folder}/old/solver 'a b' < {self.folder}/t/stdin.app\n",
                      self.ttrun(status=1).stdout)

    def test_the_command_shows_no_secret_even_if_it_needs_quotes(self):
        self.make("texttest", answer=2)
        self.write({"t/options.app": '"$TOKEN"\n', "config.app": SUITES["texttest"]["config.app"] +
                    "[run_dependent_text]\nstdout:$TOKEN{REPLACE <token>}\n"})
        self.assertIn("old/solver '<TOKEN>'\n",
                      self.ttrun(status=1, env={"TOKEN": "open'sesame"}).stdout)

    def test_another_build_is_the_one_that_is_tested(self):
        def scenario():
            self.write({"broken/solver": SOLVER.format(2), "new/solver": SOLVER.format(1)})
            self.ttrun()
            self.assertIn(f"command: {self.folder}/broken/solver a\n",
                          self.ttrun("--program", "broken/solver", status=1).stdout)
            shutil.rmtree(self.folder / "old")
            self.ttrun("--program", "new/solver")
        self.in_each_format(scenario)

    def test_a_program_of_another_name_replaces_only_a_single_one(self):
        for name, status in (("texttest", 1), ("workflow", 1), ("cases", 1), ("check", 2)):
            self.make(name)
            self.write({"other": SOLVER.format(2)})
            done = self.ttrun("--program", "./other", status=status)
        self.assertIn("--program replaces nothing here: it must have the file name of true or "
                      "old/solver", done.stdout)

    def test_an_interpreter_or_a_launcher_stays(self):
        self.make("texttest")
        self.write({"config.app": SUITES["texttest"]["config.app"] + "interpreter:/bin/sh\n",
                    "script": "echo x = 2"})
        self.assertIn(f"command: /bin/sh {self.folder}/script a\n",
                      self.ttrun("--program", "./script", status=1).stdout)
        self.make("check")
        self.write({"t.check": CHECK.replace("old/", "nice old/"), "new/solver": SOLVER.format(2)})
        self.assertIn(f"command: nice {self.folder}/new/solver a\n",
                      self.ttrun("--program", "new/solver", status=1).stdout)

    def test_a_missing_program_is_refused(self):
        self.make("texttest")
        self.assertEqual(self.call("ttrun", "--program", "new/solver", status=2).stderr,
                         "ttrun: --program: there is no program 'new/solver'\n")

    def test_a_wrapped_run_is_never_the_latest(self):
        def scenario():
            self.write({"wrapper": '#!/bin/sh\necho "$*" >>"$HOME/wrapped"; shift; "$@"; exit 1'})
            (self.home / "wrapped").write_text("")
            self.ttrun()
            done = self.ttrun("--wrap", "./wrapper -q", status=None)
            self.assertNotIn("ttapprove", done.stdout)
            wrapped = (self.home / "wrapped").read_text()
            self.assertRegex(wrapped, r"-q \S*old/solver a\n$")
            self.assertNotIn("touch", wrapped)
            self.assertEqual(self.ttrun("--failed").results, {})
        self.in_each_format(scenario)

    def test_a_debugger_gets_the_terminal_and_no_timeout(self):
        def scenario():
            self.write({"bin/gdb": '#!/bin/sh\nsleep 0.1; echo "gdb $* reads $(cat)"'})
            self.ttrun(status=1)
            done = self.call("ttrun", "--debug", "--timeout", 0.01, stdin="keys",
                             env={"PATH": f"{self.folder}/bin:{self.env['PATH']}"})
            self.assertRegex(done.stdout, r"\ngdb --args \S*old/solver a reads")
            self.assertIn(" reads keys\n", done.stdout)
            self.assertEqual(len(self.ttrun("--failed", status=1).results), 1)
        self.in_each_format(scenario, answer=2)

    @unittest.skipUnless(shutil.which("gdb"), "needs gdb")
    def test_gdb_is_told_the_arguments_and_the_input(self):
        self.make("texttest")
        self.write({"config.app": "executable:/bin/cat\n", "t/input.app": "",
                    "t/options.app": "'a b'\n"})
        self.assertRegex(self.call("ttrun", "--debug", stdin="show args\n").stdout,
                         r"""when it is started is "'a b' < \S+/debug/stdin-1"\.""")

    def test_a_shell_opens_in_the_prepared_sandbox(self):
        def scenario():
            done = self.call("ttrun", "--shell", stdin='echo "in $PWD"')
            self.assertRegex(done.stdout, r"command: \S*old/solver a\nin /")
        self.in_each_format(scenario)
        self.make("texttest")
        self.write({"config.app": SUITES["texttest"]["config.app"] + "copy_test_path:mesh\n",
                    "t/mesh": "cells\n", "t/environment.app": "MODE:fast\n"})
        self.assertTrue(self.call("ttrun", "--shell", stdin='cat mesh; echo "$MODE"')
                        .stdout.endswith("cells\nfast\n"))
        self.make("workflow")
        self.assertIn("prepared\n", self.call("ttrun", "--shell", stdin="find . -type f").stdout)

    def test_only_one_test_can_be_opened(self):
        self.make("texttest")
        self.write(SUITES["check"])
        self.assertEqual(self.call("ttrun", "--shell", status=2).stderr,
                         "ttrun: --shell takes one test, but 2 are chosen; name one\n")
