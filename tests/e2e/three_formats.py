"""One pair of tests, a and b, in each test format that has standards.

Each test's program prints the file NAME.in, a table with one number that matters."""

from harness import ProgramTest

PROGRAM = """#!/bin/sh
echo ran >> "${0%/*}/starts"
[ -z "$2" ] || exec > "$2"
cat "${0%/*}/$1.in"
"""


def table(value):
    return f"1 {value}\n"


class TextTestPair:
    ids = {"a": "app:a", "b": "app:b"}
    standards = {"a": "a/stdout.app", "b": "b/stdout.app"}

    def define(self, tolerance):
        self.write({"config.app": "executable:${TEXTTEST_ROOT}/prog\n"
                    "filename_convention_scheme:standard\n"
                    f"[floating_point_tolerance]\nstdout:{tolerance}\n",
                    "testsuite.app": "a\nb\n", "a/options.app": "a", "b/options.app": "b",
                    "a/stderr.app": "", "b/stderr.app": ""})


class WorkflowPair:
    ids = {"a": "t[job=a]", "b": "t[job=b]"}
    standards = {"a": "a.ref", "b": "b.ref"}

    def define(self, tolerance):
        self.write({"t.yml": f"""applications:
- test_name: t
  matrix: {{job: [a, b]}}
  command: "{{root}}/prog ${{job}}"
  integration_tests:
  - test_outputs:
    - file: stdout
      validations: [{{type: reference, file: "${{job}}.ref", absolute_tolerance: {tolerance}}}]
"""})


class CheckPair:
    ids = {"a": "a.check", "b": "b.check"}
    standards = {"a": "a.ref", "b": "b.ref"}

    def define(self, tolerance):
        self.write({f"{name}.check": f"""@Command "./prog {name} {name}.res";
@Precision {tolerance};
@Test '{name}.res' '{name}.ref' 2;
""" for name in "ab"})


class PlainPair:
    ids = {"a": "t:a", "b": "t:b"}
    standards = {"a": "a.ref", "b": "b.ref"}

    def define(self, tolerance):
        self.write({"ttkit.ini": "[tests.t]\neach = *.job\nrun = ./prog {name}\n"
                                 "compare = stdout={name}.ref\n", "a.job": "", "b.job": "",
                    "ttkit.rules": f"[floating_point_tolerance]\nstdout:{tolerance}\n"})


class PairTest(ProgramTest):
    def make_pair(self, a, b, tolerance=0.01):
        """Both standards hold 1.0, and the programs print A and B."""
        self.define(tolerance)
        self.write({"prog": PROGRAM, "a.in": table(a), "b.in": table(b),
                    self.standards["a"]: table(1.0), self.standards["b"]: table(1.0)})

    def stored(self):
        return [float(self.read(self.standards[name]).split()[1]) for name in "ab"]

    def approve(self, *arguments, **options):
        return self.call("ttapprove", *arguments, **options)
