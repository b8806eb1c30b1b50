"""A passing suite that is spoiled in any one way never gives status 0, in any test format.

The suites are random, from a seed. To add a format, write its function and put it in FORMATS.
"""

import json
import os
import random
import shutil
from dataclasses import dataclass, field

from harness import ProgramTest

SEED = int(os.environ.get("TTKIT_SEED", "1"))
ROUNDS = int(os.environ.get("TTKIT_ROUNDS", "2"))


@dataclass
class Suite:
    """One test, which runs the script `solver` in the root, and holds a tolerance of 1e-6."""

    files: dict
    standard: str  # the file that holds the expected numbers
    keys: list  # of (file, word): a word there that decides the verdict
    line: str = "{index} {value}"  # how the program prints a number
    result: str = ""  # the file in its working folder that it prints to; "" for standard output
    command: list = field(default_factory=lambda: ["ttrun"])

    def text(self, values):
        return "".join(self.line.format(index=index, value=value) + "\n"
                       for index, value in enumerate(values))


def table(values):
    return Suite({}, "", []).text(values)


def texttest(values):
    return Suite({"config.app": "executable:${TEXTTEST_ROOT}/solver\n"
                                "filename_convention_scheme:standard\n"
                                "[collate_file]\nresult:result.txt\n"
                                "[relative_float_tolerance]\nresult:1e-6\n",
                  "testsuite.app": "t\n", "t/stdout.app": "", "t/stderr.app": "",
                  "t/result.app": table(values)},
                 "t/result.app", result="result.txt",
                 keys=[("config.app", word) for word in
                       ("executable", "collate_file", "relative_float_tolerance")])


def plain(values):
    return Suite({"ttkit.ini": "[tests.t]\neach = *.in\nrun = ./solver\n"
                               "compare = {name}.txt={name}.ref\n",
                  "ttkit.rules": "[relative_float_tolerance]\n*.txt:1e-6\n",
                  "result.in": "", "result.ref": table(values)},
                 "result.ref", result="result.txt",
                 keys=[("ttkit.rules", "relative_float_tolerance"),
                       *(("ttkit.ini", word) for word in ("tests", "each", "compare", "name"))])


def plain_folder(values):
    return Suite({"ttkit.ini": "[tests.t]\neach = */\nrun = ./solver\n"
                               "compare = result.txt={name}/result.ref\n",
                  "t/result.ref": table(values)},
                 "t/result.ref", result="result.txt", keys=[("ttkit.ini", "compare")])


def check_file(values):
    return Suite({"t.check": "@Command './solver';\n@Precision 1e-6;\n@TestType Relative;\n"
                             "@Test 'result.txt' 'result.ref' 2;\n",
                  "result.ref": table(values)},
                 "result.ref", result="result.txt",
                 keys=[("t.check", word) for word in
                       ("Command", "Precision", "TestType", "Relative")])


def check_file_under_ttcheck(values):
    suite = check_file(values)
    suite.command = ["ttcheck"]
    return suite


def workflow(values):
    return Suite({"t.yml": """\
applications:
- test_name: t
  command: ./solver
  integration_tests:
  - test_outputs:
    - file: result.txt
      validations:
      - {type: reference, file: result.ref, tolerance: 1e-6}
""", "result.ref": table(values)},
                 "result.ref", result="result.txt",
                 keys=[("t.yml", word) for word in
                       ("command", "integration_tests", "test_outputs", "validations",
                        "reference", "tolerance")])


def case_list(values):
    cases = [{"name": "t", "values": {f"x{index}": value for index, value in enumerate(values)}}]
    return Suite({"ttkit.ini": "[target.shell]\nsuffixes = .mod\ncommand = {root}/solver\n",
                  "modellist.json": json.dumps(cases), "t.mod": ""},
                 "modellist.json", line="x{index} = {value}",
                 command=["ttrun", "--target", "shell"],
                 keys=[("modellist.json", "values"), ("ttkit.ini", "command")])


def ttdiff_run(values):
    return Suite({"config.app": "[relative_float_tolerance]\nstdout:1e-6\n",
                  "stdout.app": table(values)},
                 "stdout.app", keys=[("config.app", "relative_float_tolerance")],
                 command=["ttdiff", "-c", "config.app", "stdout.app", "--run", "./solver"])


FORMATS = (plain, plain_folder, texttest, check_file, check_file_under_ttcheck, workflow, case_list,
           ttdiff_run)


class Spoiling:
    """Each method `spoil_NAME` changes the suite on disk in one way."""

    def __init__(self, test, make_suite, rng):
        self.test, self.make_suite, self.rng = test, make_suite, rng
        self.values = [round(rng.choice((-1, 1)) * rng.uniform(1, 999), 4)
                       for _ in range(rng.randint(2, 12))]
        self.suite = make_suite(self.values)
        test.write(self.suite.files)
        self.write_solver(self.printing(self.values))

    def printing(self, values):
        redirection = f">{self.suite.result}" if self.suite.result else ""
        return f"cat <<END {redirection}\n{self.suite.text(values)}END\n"

    def write_solver(self, script):
        self.test.write({"solver": f"#!/bin/sh\nulimit -c 0\n{script}"})

    def with_one(self, change):
        values = list(self.values)
        index = self.rng.randrange(len(values))
        values[index] = change(values[index])
        return values

    def wrong_values(self):
        return self.with_one(lambda value: round(value * self.rng.choice((1.001, 0.99, -1, 10)), 6))

    def spoil_wrong_number(self):
        self.write_solver(self.printing(self.wrong_values()))

    def spoil_not_a_number(self):
        word = self.rng.choice(("nan", "inf", "-inf", "*****"))
        self.write_solver(self.printing(self.with_one(lambda value: word)))

    def spoil_output_cut_short(self):
        self.write_solver(self.printing(self.values[:self.rng.randrange(1, len(self.values))]))

    def spoil_empty_output(self):
        self.write_solver(self.printing([]))

    def spoil_missing_output(self):
        self.write_solver("")

    def spoil_stale_file(self):
        for folder in (".", os.path.dirname(self.suite.standard)):
            name = os.path.join(folder, self.suite.result or "stdout")
            self.test.write({name: self.suite.text(self.values)})
        self.write_solver("")

    def spoil_crash_after_right_output(self):
        signal = self.rng.choice(("SEGV", "ABRT", "FPE", "BUS", "KILL", "TERM"))
        self.write_solver(f"{self.printing(self.values)}kill -{signal} $$\n")

    def spoil_crash_inside_a_wrapper(self):
        self.write_solver(f"{self.printing(self.values)}exec 2>&-; sh -c 'kill -SEGV $$'; exit\n")

    def spoil_missing_program(self):
        (self.test.folder / "solver").unlink()

    def spoil_program_that_cannot_start(self):
        (self.test.folder / "solver").chmod(0o644)

    def spoil_missing_standard(self):
        (self.test.folder / self.suite.standard).unlink()

    def spoil_program_that_rewrites_its_standard(self):
        wrong = self.wrong_values()
        standard = self.suite.standard
        self.test.write({"../rewritten": self.make_suite(wrong).files[standard]})
        self.write_solver(f"{self.printing(wrong)}"
                          f"cat '{self.test.home}/rewritten' >'{self.test.folder / standard}'\n")

    def spoil_misspelt_key(self):
        name, word = self.rng.choice(self.suite.keys)
        at = self.rng.randrange(1, len(word) - 1)
        misspelt = self.rng.choice((word[:at] + word[at + 1:], word[:at] + word[at] + word[at:]))
        self.test.write({name: self.suite.files[name].replace(word, misspelt, 1)})


SPOILS = sorted(name for name in vars(Spoiling) if name.startswith("spoil_"))


class SpoiledSuiteTest(ProgramTest):
    def try_spoiling(self, make_suite, spoil, seed):
        shutil.rmtree(self.folder)
        self.folder.mkdir()
        spoiling = Spoiling(self, make_suite, random.Random(seed))
        # This also leaves behind whatever a real earlier run would.
        self.call(*spoiling.suite.command)
        getattr(spoiling, spoil)()
        done = self.call(*spoiling.suite.command, status=None)
        self.assertIn(done.returncode, (1, 2), f"{done.stdout}{done.stderr}")

    def test_no_spoiled_suite_passes(self):
        for make_suite in FORMATS:
            for spoil in SPOILS:
                for number in range(SEED, SEED + ROUNDS):
                    seed = f"{make_suite.__name__} {spoil} {number}"
                    with self.subTest(seed):
                        self.try_spoiling(make_suite, spoil, seed)
