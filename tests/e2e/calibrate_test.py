"""ttrun --calibrate, on real programs under real rounding modes."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import BIN, ProgramTest

SOLVER = r"""
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void *add_up(void *sum)
{
    volatile double step = getenv("STEP") ? atof(getenv("STEP")) : 0.1;
    const int terms = getenv("TERMS") ? atoi(getenv("TERMS")) : 1000;

    for (int i = 1; i < terms; i++)
        *(double *)sum += step / i;
    return NULL;
}

int main(int argc, char **argv)
{
    const char *job = argc > 1 ? argv[1] : "";
    volatile double one = 1, tiny = 1e-30;
    double sum = 0, given;
    pthread_t thread;

    if (!strcmp(job, "reset"))
        fesetround(FE_TONEAREST);
    if (!strcmp(job, "crash") && one + tiny > one)
        raise(SIGKILL);
    while (!strcmp(job, "hang") && one + tiny > one)
        pause();
    if (!strcmp(job, "thread") && !pthread_create(&thread, NULL, add_up, &sum))
        pthread_join(thread, NULL);
    else
        add_up(&sum);
    sscanf("0.3", "%lf", &given);
    if (!strcmp(job, "echo"))
        printf("%.2f %.17g %.17g\n", 0.1, given, strtod("0.7", NULL));
    else if (!strcmp(job, "csv"))
        printf("n,sum,half\n1,%.15e,0.5\n", sum);
    else if (!strcmp(job, "json"))
        printf("{\"n\": 1, \"sum\": %.15e}\n", sum);
    else if (!strcmp(job, "columns"))
        printf("1 %.15e\n", sum);
    else if (!strcmp(job, "value"))
        printf("x = %.15e\n", sum);
    else
        printf("steps 1000\nhalf 0.5\nsum %.15e\n", sum);
    if (!strcmp(job, "branch"))
        printf("iterations %d\n", one + tiny > one ? 8 : 7);
    if (!strcmp(job, "word"))
        puts(one + tiny > one ? "diverged" : "converged");
    if (!strcmp(job, "far"))
        printf("stress %.6f\n", one + tiny > one ? 2.5025 : 2.5005);
    if (!strcmp(job, "pid"))
        printf("process %d\n", (int)getpid());
    return 0;
}
"""

FORTRAN = """
program sums
  real(8) :: total = 0, step
  character(8) :: given = "0.1"
  read (given, *) step
  do i = 1, 999
    total = total + step / i
  end do
  print "(a, f5.2)", "step", step
  print "(a, es24.15)", "sum", total
end program
"""


def settings_in(text):
    return [line for line in text.splitlines() if not re.match(r"#|\[|$", line)]


class CalibrationTest(ProgramTest):
    @classmethod
    def setUpClass(cls):
        built = tempfile.TemporaryDirectory()
        cls.addClassCleanup(built.cleanup)
        cls.built = Path(built.name)
        (cls.built / "solver.c").write_text(SOLVER)
        cls.solver = cls.compile("solver", "-O2", "-D_FORTIFY_SOURCE=2")

    @classmethod
    def compile(cls, name, *flags):
        """The path of the program, or None if this machine cannot build it so."""
        done = subprocess.run(["cc", "solver.c", "-o", name, *flags, "-lm", "-pthread"],
                              cwd=cls.built, capture_output=True, check=False)
        return None if done.returncode else cls.built / name

    def plain(self, *jobs, run=None, more=""):
        """A suite with a test for each job, whose standards are those of a usual run."""
        self.write({f"{job}.in": "" for job in jobs})
        self.write({"solve": f'#!/bin/sh\n. ./$1.in\n{run or self.solver} $1 >$1.out\n',
                    "ttkit.ini": "[tests.t]\neach = *.in\nrun = ./solve {name}\n"
                                 "compare = {name}.out={name}.expected\n" + more})
        self.approve()

    def approve(self):
        self.call("ttrun", status=None)
        self.call("ttapprove", "--all")

    def calibrate(self, *arguments, **options):
        return self.call("ttrun", "--calibrate", *arguments, **options).stdout

    def move(self, standard, factor):
        """Multiply the sum in a standard, as another machine or a bug would."""
        self.write({standard: re.sub(r"7\.48\d+[eE]-01",
                                     lambda number: f"{float(number[0]) * factor:.15e}",
                                     self.read(standard))})

    def assert_measured(self, standard, *arguments):
        """Round-off fails before --apply and passes after it, and a small bug still fails."""
        self.move(standard, 1 + 1e-13)
        self.call("ttrun", *arguments, status=1)
        shown = self.calibrate("--apply", *arguments)
        self.call("ttrun", *arguments)
        self.assertIn("# No file is changed.\n", self.calibrate("--apply", *arguments))
        self.move(standard, 1 + 1e-10)
        self.call("ttrun", *arguments, status=1)
        return shown


class Measuring(CalibrationTest):
    def test_the_rule_is_printed_with_its_evidence(self):
        self.plain("a")
        self.assertEqual(self.calibrate(), """\
# Add to ttkit.rules:
[tolerance_rules]
# measured in t:a: 3 differences, up to 7.6e-14 of the number
a.out:^sum{WORD 2}{REL 8e-13}{EXACT INTEGERS}
[end]
# 1 output of 1 test: 1 moved by noise
""")
        self.assertFalse((self.folder / "ttkit.rules").exists())

    def test_the_runs_are_no_part_of_the_history(self):
        self.plain("a")
        self.call("ttrun")
        self.move("a.expected", 2)
        self.calibrate()
        self.assertEqual(self.call("ttrun", "--failed", "--list").stdout, "")
        self.assertEqual(self.call("ttapprove", "--all").stdout, "nothing to approve\n")

    def test_tests_that_are_alike_share_a_rule_and_a_noisy_one_has_its_own(self):
        self.plain("a", "b", "c", "long")
        self.write({"long.in": "export TERMS=1000000\n"})
        self.assertEqual(settings_in(self.calibrate()),
                         ["*.out:^sum{WORD 2}{REL 8e-13}{EXACT INTEGERS}",
                          "long.out:^sum{WORD 2}{REL 8e-10}{EXACT INTEGERS}"])
        self.approve()
        self.calibrate("--apply")
        self.move("a.expected", 1 + 1e-11)
        self.assertEqual(self.ttrun(status=1).results["t:a"], "fail")

    def test_a_quiet_test_does_not_get_what_the_others_share(self):
        self.plain("a", "b", "c", "quiet")
        self.write({f"{job}.in": "export TERMS=10000000\n" for job in "abc"})
        self.approve()
        self.assert_measured("quiet.expected")
        self.assertIn("*.out:7e-9", settings_in(self.read("ttkit.rules")))

    def test_results_of_one_name_do_not_get_the_tolerance_of_the_noisiest(self):
        self.write({"a.in": "", "b.in": "", "long.in": "export TERMS=1000000\n",
                    "solve": f"#!/bin/sh\n. ./$1.in\n{self.solver}\n",
                    "ttkit.ini": "[tests.t]\neach = *.in\nrun = ./solve {name}\n"
                                 "compare = stdout={name}.expected\n"})
        self.approve()
        self.assert_measured("a.expected")
        self.assertEqual(settings_in(self.read("ttkit.rules")),
                         ["stdout@t?long:^sum{WORD 2}{REL 8e-10}{EXACT INTEGERS}",
                          "stdout:^sum{WORD 2}{REL 8e-13}{EXACT INTEGERS}"])

    def test_a_part_of_the_suite_loosens_no_other_test(self):
        self.plain("a", "b", "c")
        self.assertEqual(settings_in(self.calibrate("t:a", "t:b")),
                         ["a.out:^sum{WORD 2}{REL 8e-13}{EXACT INTEGERS}",
                          "b.out:^sum{WORD 2}{REL 8e-13}{EXACT INTEGERS}"])

    def test_reading_and_printing_are_not_noise(self):
        self.plain("echo")
        self.assertEqual(self.calibrate(), "# 1 output of 1 test: 1 did not move\n")

    def test_threads_are_disturbed_too(self):
        self.plain("thread")
        self.assertEqual(settings_in(self.calibrate(status=None)),
                         ["thread.out:^sum{WORD 2}{REL 8e-13}{EXACT INTEGERS}"])

    def test_the_ini_file_adds_disturbances(self):
        self.plain("a", more="[disturbance.other]\nenv = A=1 STEP=0.100000000001\n")
        done = self.call("ttrun", "--calibrate")
        self.assertIn("run 5 of 5: other\n", done.stderr)
        self.assertEqual(settings_in(done.stdout),
                         ["a.out:^sum{WORD 2}{REL 2e-10}{EXACT INTEGERS}"])

    def test_a_bad_disturbance_is_refused(self):
        for line, message in (("env = THREADS", ":6: [disturbance.x] env: 'THREADS' is not NAME"),
                              ("", ":5: [disturbance.x]: needs env"), ("evn = A=1", "evn")):
            self.plain("a", more=f"[disturbance.x]\n{line}\n")
            self.assertIn(message, self.call("ttrun", "--calibrate", status=2).stderr)

    def test_far_looser_tolerances_are_named_and_left_alone(self):
        rules = ("[relative_float_tolerance]\na.out:1e-3\nb.out:1e-12\n"
                 "[tolerance_rules]\nc.out:^sum{ABS 1e-7}\nc.out:^half{REL 0.1}\n")
        self.write({"ttkit.rules": rules})
        self.plain("a", "b", "c")
        self.assertIn("""\
# Far looser than the noise:
#   ttkit.rules:2: the relative tolerance 1e-3 could be 1e10 times tighter
#   ttkit.rules:5: the rule '^sum{ABS 1e-7}' could be 1e6 times tighter
#   ttkit.rules:6: the rule '^half{REL 0.1}' is not needed for any noise that was seen
""", self.calibrate("--apply"))
        self.assertEqual(self.read("ttkit.rules"), rules)


class Dangers(CalibrationTest):
    def test_a_flipped_branch_is_reported_and_gets_no_tolerance(self):
        self.plain("branch", "far", "word")
        shown = self.calibrate(status=1)
        self.assertIn("""\
# Sensitive to rounding; these results get no tolerance from those runs:
#   t:branch, branch.out: under rounding upward, line 4, word 2 goes from 7 to 8
#   t:far, far.out: under rounding upward, line 4, word 2 goes from 2.500500 to 2.502500
#   t:word, word.out: under rounding upward, line 4 changes in more than its numbers
""", shown)
        self.assertEqual(settings_in(shown), ["*.out:^sum{WORD 2}{REL 8e-13}{EXACT INTEGERS}"])

    def test_a_loose_tolerance_does_not_hide_a_sensitive_result(self):
        self.write({"ttkit.rules": "[relative_float_tolerance]\ndefault:0.01\n"})
        self.plain("far")
        self.assertIn("goes from 2.500500 to 2.502500", self.calibrate(status=1))

    def test_what_varies_anyway_is_not_called_sensitive(self):
        self.plain("pid")
        shown = self.calibrate(status=1)
        self.assertIn("# These vary even between two usual runs", shown)
        self.assertNotIn("Sensitive", shown)

    def test_a_run_that_crashes_or_hangs_is_left_out(self):
        self.plain("crash", "hang")
        shown = self.calibrate(status=1)
        self.assertRegex(shown, "# These runs are left out:\n"
                                "#   t:crash, rounding upward: .*KILL.*\n"
                                "#   t:hang, rounding upward: .*time")
        self.assertEqual(settings_in(shown), ["*.out:^sum{WORD 2}{REL 7e-13}{EXACT INTEGERS}"])

    def test_a_test_that_fails_to_run_is_trouble(self):
        self.plain("a", "b")
        self.write({"b.in": "exit 3\n"})
        self.assertIn("t:b: ", self.call("ttrun", "--calibrate", status=2).stderr)

    def assert_undisturbed(self, reason):
        self.write({"ttkit.rules": "[relative_float_tolerance]\ndefault:0.01\n"})
        self.assertEqual(self.calibrate(status=1), f"""\
# Not disturbed in full, so there may be noise that was not seen:
#   {reason}
# 1 output of 1 test: 1 could not be measured
""")

    def test_a_static_program_behind_a_script_is_not_called_free_of_noise(self):
        static = self.compile("static", "-static") or self.skipTest("no static C library")
        self.plain("a", run=f"{self.solver} >/dev/null; {static}")
        self.assert_undisturbed(
            "t:a: static is static or setuid, or was started without LD_PRELOAD")

    def test_nor_is_one_with_a_cleared_environment(self):
        self.plain("a", run=f"env -i {self.solver}")
        self.assert_undisturbed(
            "t:a: solver is static or setuid, or was started without LD_PRELOAD")

    def test_nor_is_one_that_resets_the_mode(self):
        self.plain("reset")
        self.assert_undisturbed("t:reset: solver resets the rounding mode")

    def test_nor_is_one_that_computes_nothing(self):
        self.plain("a", run="echo")
        self.assert_undisturbed("t:a: none of its programs was seen to round a number")


class Programs(CalibrationTest):
    def test_fortran(self):
        if not shutil.which("gfortran"):
            self.skipTest("no gfortran")
        self.write({"sums.f90": FORTRAN})
        self.call("gfortran", "sums.f90", "-o", "sums")
        self.plain("a", run=self.folder / "sums")
        self.assert_measured("a.expected")
        self.assertEqual(settings_in(self.read("ttkit.rules")),
                         ["a.out:^sum{WORD 2}{REL 8e-13}{EXACT INTEGERS}"])

    def test_python(self):
        self.write({"sums.py": "total = 0\nfor i in range(1, 1000):\n    total += 0.1 / i\n"
                               "print(f'step {0.1:.2f}\\nsum {total:.15e}')\n"})
        self.plain("a", run=f"{sys.executable} {self.folder}/sums.py")
        self.assert_measured("a.expected")

    def test_a_sanitized_program(self):
        checked = self.compile("checked", "-fsanitize=address") or self.skipTest("no sanitizer")
        self.plain("a", run=checked)
        self.assert_measured("a.expected")

    def test_a_prefix_with_a_blank_and_a_library_of_the_users(self):
        prefix = self.home / "my tools"
        prefix.mkdir()
        for name in ("ttrun", "ttkit-rounding.so"):
            shutil.copy(BIN / name, prefix)
        self.write({"own.c": '#include <stdlib.h>\n__attribute__((constructor))\n'
                             'static void f(void) { setenv("TERMS", "1000000", 1); }\n'})
        self.call("cc", "-shared", "-fPIC", "own.c", "-o", "own.so")
        self.plain("a", more=f"env = LD_PRELOAD={self.folder}/own.so\n")
        self.assertEqual(settings_in(self.call(prefix / "ttrun", "--calibrate").stdout),
                         ["a.out:^sum{WORD 2}{REL 8e-10}{EXACT INTEGERS}"])


class Formats(CalibrationTest):
    def test_texttest(self):
        self.write({"config.app": f"executable:{self.solver}\nfilename_convention_scheme:standard",
                    "testsuite.app": "a\nb\nlong\n", "a/options.app": "", "b/options.app": "",
                    "long/environment.app": "TERMS:1000000\n"})
        self.approve()
        self.assert_measured("a/stdout.app")
        self.assertEqual(settings_in(self.read("config.app"))[2:], ["stdout:8e-13", "stdout:true"])
        self.assertEqual(settings_in(self.read("long/config.app"))[-1:],
                         ["stdout:^sum{WORD 2}{REL 8e-10}{EXACT INTEGERS}"])

    def assert_read_as(self, shape, rule):
        self.write({"ttkit.rules": f"[compare_format]\n*.out:{shape}\n"})
        self.plain(shape)
        self.assert_measured(f"{shape}.expected")
        self.assertEqual(settings_in(self.read("ttkit.rules"))[1:], [f"{shape}.out:{rule}"])

    def test_a_table(self):
        self.assert_read_as("csv", "{COLUMN sum}{REL 8e-13}{EXACT INTEGERS}")

    def test_a_tree(self):
        self.assert_read_as("json", "{PATH sum}{REL 8e-13}{EXACT INTEGERS}")

    def workflow(self, keys):
        self.write({"solve": f"#!/bin/sh\n{self.solver} >result.txt\n", "t.yml": f"""\
applications:
- test_name: t
  command: ./solve
  integration_tests:
  - test_outputs:
    - file: result.txt
      validations:
      - {{type: reference, file: result.ref{keys}}}
"""})
        self.approve()

    def test_workflow(self):
        self.workflow("")
        self.assert_measured("result.ref")

    def test_a_workflow_with_its_own_tolerance_is_left_to_the_user(self):
        self.workflow(", tolerance: 1e-16, absolute_tolerance: 0")
        shown = self.calibrate("--apply", status=1)
        self.assertIn("so these are left to you:\n# Add to the reference for result.txt", shown)
        self.assertIn("8e-13", shown)

    def test_check_file(self):
        self.write({"solve": f"#!/bin/sh\n{self.solver} columns >result.txt\n",
                    "result.ref": "1 7.484470860550340e-01\n",
                    "t.check": "@Command './solve';\n@TestType Relative;\n@Precision 1e-16;\n"
                               "@Test 'result.txt' 'result.ref' 2;\n"})
        self.assertIn("\n@Precision 8e-13;\n", self.calibrate())

    def test_case_list(self):
        self.write({"ttkit.ini": f"[target.s]\nsuffixes = .mod\ncommand = {self.solver} value\n",
                    "modellist.json": '[{"name": "t", "values": {"x": 0.748447086055}}]',
                    "t.mod": ""})
        self.assertRegex(self.calibrate("--target", "s"),
                         "# a value of .* needs a relative tolerance of 8e-13; measured in")


class Applying(CalibrationTest):
    def test_the_edit_is_shown_and_keeps_the_file_as_it_was_saved(self):
        old = "\ufeff[Tolerance_Rules]\r\na.out:^half{EXACT}\r\n\r\n# times\r\n[unordered_text]"
        self.write({"ttkit.rules": old})
        self.plain("a")
        shown = self.assert_measured("a.expected")
        self.assertIn("\n+a.out:^sum{WORD 2}{REL 8e-13}{EXACT INTEGERS}", shown)
        self.assertIn("# Changed 1 file, and checked the result with 3 comparisons.\n", shown)
        self.assertEqual(self.read("ttkit.rules"), old.replace(
            "{EXACT}\r\n", "{EXACT}\r\n"
            "# ttkit: measured in t:a: 3 differences, up to 7.6e-14 of the number\r\n"
            "a.out:^sum{WORD 2}{REL 8e-13}{EXACT INTEGERS}\r\n"))

    def test_a_rule_goes_before_one_that_is_too_tight(self):
        self.write({"ttkit.rules": "[tolerance_rules]\na.out:^sum{REL 1e-16}\n"})
        self.plain("a")
        self.assert_measured("a.expected")

    def test_an_edit_that_does_not_work_is_undone(self):
        rules = "import_config_file:first\n"
        self.write({"ttkit.rules": rules, "first": "[tolerance_rules]\na.out:^sum{REL 1e-16}\n"})
        self.plain("a")
        self.assertIn("a.out of t:a still differs, since another setting wins; so no file is",
                      self.call("ttrun", "--calibrate", "--apply", status=2).stderr)
        self.assertEqual(self.read("ttkit.rules"), rules)

    def test_learned_rules_are_written_once(self):
        self.plain("a")
        self.write({"solve": "#!/bin/sh\necho sum 1.5 >$1.out\necho pid $$ >>$1.out\n"})
        self.approve()
        self.assertIn("\n+*.out:", self.call("ttrun", "--learn", "--apply").stdout)
        self.call("ttrun")
        rules = self.read("ttkit.rules")
        self.call("ttrun", "--learn", "--apply")
        self.assertEqual(self.read("ttkit.rules"), rules)

    def test_a_name_stays_a_name(self):
        self.plain("#a[1]:$b")
        self.assert_measured("#a[1]:$b.expected")

    def test_it_needs_something_to_apply(self):
        self.assertIn("--apply goes with --learn or --calibrate",
                      self.call("ttrun", "--apply", status=2).stderr)
