"""The recipes for other tools, and the shell completions."""

import os
import pty
import re
import shutil
import subprocess
import unittest

from harness import SOURCE
from scripts import ScriptSuiteTest

COMPLETIONS = SOURCE / "data/completions"


class RecipeTest(ScriptSuiteTest):
    def setUp(self):
        super().setUp()
        self.write({path.name: path.read_bytes()
                    for path in (SOURCE / "data/examples/recipes").iterdir()})

    def break_program(self):
        self.write({"square": self.read("square").replace("$1 * $1", "$1 + $1")})

    @unittest.skipUnless(shutil.which("automake"), "needs automake")
    def test_automake(self):
        self.call("sh", "-c", "autoreconf -i && mkdir build && cd build && ../configure")
        self.call("make", "check", cwd="build")
        self.break_program()
        self.assertIn("FAIL: square", self.call("make", "check", cwd="build", status=2).stdout)
        self.call("make", "check", "AM_EXPECTED_LOG_FLAGS=--approve", cwd="build")
        self.assertEqual(self.read("square.expected"), "3.000000000\n0.200000000\n")

    @unittest.skipUnless(shutil.which("cmake"), "needs cmake")
    def test_ctest(self):
        self.call("cmake", "-B", "build")
        self.call("ctest", cwd="build")
        self.break_program()
        done = self.call("ctest", "--output-on-failure", cwd="build", status=8)
        self.assertIn("+3.0", done.stdout)

    def test_a_ci_job_publishes_a_report_and_a_patch_that_approves(self):
        self.suite({"t": "echo changed"}, folder="tests")
        self.call("git", "init", "-q")
        self.call("./ci-job", "tests", status=1)
        self.assertIn("changed", self.read("artifacts/report.html"))
        self.call("git", "apply", "artifacts/approve.patch")
        self.call("./ci-job", "tests")

    def run_ci_example(self, name, key, env=None):
        """Run the example's commands on a failing suite, and return its text and their output."""
        self.suite({"t": "echo changed"}, folder="tests")
        text = self.read(name)
        first, *others = re.findall(rf"^ +(?:- )?{key}(\./.*|cat .*)$", text, re.M)
        shown = self.call("sh", "-ec", first, status=1, env=env).stdout
        for command in others:
            self.call("sh", "-ec", command, env=env)
        return text, shown

    def test_the_github_example_annotates_and_writes_a_summary(self):
        _, shown = self.run_ci_example("github.yml", "run: ", {"GITHUB_STEP_SUMMARY": "summary"})
        self.assertIn("\n::error title=app%3At,file=tests/t/stdout.app::", shown)
        self.assertIn("\n+changed\n", self.read("summary"))
        self.assertEqual(sorted(path.name for path in self.folder.glob("artifacts/*.*")),
                         ["approve.patch", "junit.xml", "report.html", "summary.md"])

    def test_the_gitlab_example_publishes_its_junit_report(self):
        text, _ = self.run_ci_example("gitlab.yml", "")
        self.assertIn('failures="1"', self.read(re.search("junit: (.*)", text)[1]))


class CompletionTest(ScriptSuiteTest):
    def test_bash(self):
        self.suite({"a $(b)": "", "other": ""})
        for line, expected in (("ttrun --fail-", "--fail-fast"), ("ttdiff --appr", "--approve"),
                               ("ttrun --id app:a", r"a\ \$\(b\)")):
            done = self.call("bash", "-c", '. "$0"; COMP_LINE=$1 COMP_POINT=${#1}; _ttkit ${1%% *};'
                             'echo "${COMPREPLY[@]}"', COMPLETIONS / "ttkit.bash", line)
            self.assertEqual(done.stdout, f"{expected}\n")

    @unittest.skipUnless(shutil.which("zsh"), "needs zsh")
    def test_zsh(self):
        self.suite({"first": "echo ok", "other": ""})
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.env["TERM"] = "vt100"
        with subprocess.Popen(["zsh", "-f", "-i"], cwd=self.folder, env=self.env, stdin=theirs,
                              stdout=theirs, stderr=theirs, start_new_session=True) as shell:
            os.close(theirs)
            os.write(ours, f"fpath=({COMPLETIONS} $fpath); autoload compinit; compinit -u -D\n"
                           "ttrun --id app:f\t--jso\tout.json; exit\n".encode())
            try:
                while os.read(ours, 4096):
                    pass
            except OSError:
                pass  # the shell has closed the terminal
        self.assertEqual(shell.returncode, 0)
        self.assertIn('"id": "app:first"', self.read("out.json"))
