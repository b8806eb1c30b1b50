"""--against and --fails-on, in a git repository."""

import os
import re
import shutil
import subprocess
import time

from harness import SOURCE, ProgramTest

PROGRAM = """#!/bin/sh
echo "answer {answer} from $0 in $PWD"
printf '{{"id": "%s", "at": "%s", "mass": {mass}}}' \\
    "$(cat /proc/sys/kernel/random/uuid)" "$(date +%FT%T.%N)" >result.json
date +%N >run.log
"""
WORKFLOW = """applications:
- test_name: marked
  command: "{root}/program"
  differential_test: true
  values: {answer: {pattern: 'answer (\\S+)'}}
  assert: [answer == 42]
- test_name: unmarked
  command: "false"
"""


class RevisionTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.git("init", "-q", "-b", "main")
        self.write({"ttkit.ini": "[revision]\nbuild = cp source program\n",
                    "tests.yml": WORKFLOW, ".gitattributes": "source export-ignore\n"})
        self.program()
        self.commit()
        self.git("checkout", "-q", "-b", "topic")

    def git(self, *arguments):
        return self.call("git", "-c", "user.name=test", "-c", "user.email=test@example.org",
                         *arguments).stdout

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "-q", "-m", "change")

    def program(self, answer=42, mass="1.5"):
        self.write({"source": PROGRAM.format(answer=answer, mass=mass)})

    def against(self, *arguments, status):
        """Check that nothing in the repository changes, and return the output and the report."""
        before = self.file_contents()
        done = self.call("ttrun", "--against", "main", *arguments, status=status)
        self.assertEqual(self.file_contents(), before)
        report = done.stdout.partition("report: ")[2].partition("\n")[0]
        return done.stdout + done.stderr, self.read(report) if report else None

    def test_unchanged_but_for_ids_times_paths_logs_and_rounding(self):
        self.program(mass="1.5000000000000002")
        output, _ = self.against(status=0)
        self.assertRegex(output, r"[23] unchanged, 0 changed, 0 not compared")

    def test_a_change_fails_until_it_is_accepted(self):
        self.program(mass="1.6")
        _, report = self.against(status=1)
        self.assertIn("| `mass` | `1.5` | `1.6` |", report)
        self.assertIn("1.6", self.against("--accept-changes", status=0)[1])

    def test_a_file_of_rules_hides_only_what_it_names(self):
        self.write({"ttkit.ini": self.read("ttkit.ini") + "[differential]\nrules = hidden\n",
                    "hidden": "# the answer varies\r\n\r\nanswer \\d+{REPLACE answer}\r\n"})
        self.write({"tests.yml": WORKFLOW.replace("== 42", "> 0")})
        self.commit()
        self.git("branch", "-f", "main")
        self.program(answer=43)
        self.against(status=0)
        self.program(answer=43, mass="2.5")
        self.assertIn("mass", self.against(status=1)[0])
        (self.folder / "hidden").unlink()
        self.assertIn("hidden: cannot read", self.against(status=2)[0])

    def test_the_merge_base_is_used_and_not_the_tip(self):
        self.git("checkout", "-q", "main")
        self.program(mass="9")
        self.commit()
        self.git("checkout", "-q", "topic")
        self.against(status=0)

    def test_errors_are_never_accepted(self):
        for files, complaint in (
                ({"source": "#!/bin/sh\necho '{' >result.json\n"}, "result.json"),
                ({"source": "#!/bin/sh\nexit 3\n"}, "in the new tree it is 'fail'"),
                ({"tests.yml": WORKFLOW.replace(": marked", ": fresh")}, "old tree has no such"),
                ({"tests.yml": WORKFLOW.replace("test: true", "test: false")}, "is chosen"),
                ({"ttkit.ini": "[revision]\nbuild = false\n"}, "the build of")):
            self.write(files)
            self.assertIn(complaint, self.against("--accept-changes", status=2)[0])
            self.git("checkout", "-q", ".")

    def test_a_texttest_suite_needs_no_standards(self):
        self.git("checkout", "-q", "main")
        self.write({"suite/config.app": "executable:${TEXTTEST_HOME}/../tool\n"
                                        "[run_dependent_text]\noutput:^pid\n",
                    "suite/testsuite.app": "t\n", "suite/t/options.app": "",
                    "tool": '#!/bin/sh\necho "pid $$"; echo "$0"; pwd; echo 1\n'})
        self.commit()
        self.against("suite", status=0)
        self.write({"tool": self.read("tool").replace("echo 1", "echo 2; exit 1")})
        output, _ = self.against("suite", status=1)
        self.assertIn("changed app:t/output", output)
        self.assertIn("changed app:t/exitcode", output)

    def on_main(self, files):
        self.git("checkout", "-q", "main")
        self.write(files)
        self.commit()

    def test_todays_program_does_not_stand_in_for_the_old_one(self):
        self.on_main({"ttkit.ini": "", "bin/tool": "#!/bin/sh\necho 1\n",
                      "tests.yml": WORKFLOW.replace("{root}/program", "tool")})
        self.write({"bin/tool": "#!/bin/sh\necho 2\n", "../installed/tool": "#!/bin/sh\necho 2\n"})
        path = self.env["PATH"]
        for folder, complaint in ((self.home / "installed", "nothing leads tool to the old tree"),
                                  (self.folder / "bin", "it would run today's")):
            self.env["PATH"] = f"{folder}:{path}"
            self.assertIn(complaint, self.against(status=2)[0])
        self.write({"ttkit.ini": "[revision]\npath = bin\n"})
        self.assertIn("changed marked/stdout", self.against(status=1)[0])
        self.assertIn("is today's root", self.call("ttrun", "--against", ".", status=2).stderr)

    def test_settings_that_lead_nowhere_do_not_vouch_for_the_old_side(self):
        self.on_main({"ttkit.ini": "", "bin/other": "", ".gitignore": "/build\n",
                      "tests.yml": WORKFLOW.replace("{root}/program", "tool")})
        self.write({name: "#!/bin/sh\necho 2\n"
                    for name in ("bin/tool", "build/tool", "../installed/tool")})
        self.env["PATH"] = f"{self.home}/installed:{self.env['PATH']}"
        for setting, complaint in (("environment = THREADS=1", "nothing leads tool"),
                                   ("path = build", "the old tree has no folder build"),
                                   ("path = bin", "the old tree has no bin/tool")):
            self.write({"ttkit.ini": f"[revision]\n{setting}\n"})
            self.assertIn(complaint, self.against(status=2)[0])

    def test_an_inherited_search_path_does_not_lead_to_todays_code(self):
        self.on_main({"source": "#!/usr/bin/env python3\nimport lib\n", "src/lib.py": "print(1)"})
        self.write({"src/lib.py": "print(2)"})
        self.env.update(PYTHONPATH=str(self.folder / "src"), PYTHONDONTWRITEBYTECODE="1")
        self.assertIn("PYTHONPATH leads to today's", self.against(status=2)[0])
        self.write({"ttkit.ini": self.read("ttkit.ini") + "environment = PYTHONPATH={root}/src\n"})
        self.assertIn("changed marked/stdout", self.against(status=1)[0])

    def test_files_written_in_the_root_are_compared_and_spare_the_working_tree(self):
        self.on_main({"ttkit.ini": "[workflow]\nrun_in = root\n",
                      "program": "#!/bin/sh\necho ok; echo 1 >out.txt; echo 1 >gone.txt\n"})
        self.write({"out.txt": "mine\n", "source": "changed, but no output\n"})
        self.assertIn("3 unchanged, 0 changed", self.against(status=0)[0])
        self.write({"program": "#!/bin/sh\necho ok; echo 2 >out.txt\n"})
        output, _ = self.against(status=1)
        self.assertIn("changed {root}/out.txt", output)
        self.assertIn("changed {root}/gone.txt", output)
        self.assertNotIn("Binary", output)

    def test_a_script_that_cannot_start_its_program_shows_nothing(self):
        self.on_main({"ttkit.ini": "", "program": '#!/bin/sh\nexec "$(dirname "$0")/real"\n',
                      "suite/config.app": "executable:${TEXTTEST_HOME}/../program\n",
                      "suite/testsuite.app": "t\n", "suite/t/options.app": ""})
        self.assertIn("could not start something", self.against("suite", status=2)[0])
        shutil.rmtree(self.folder / "suite")
        self.write({"real": "#!/bin/sh\necho answer 42\n"})
        done = self.call("ttrun", "--fails-on", "main", "--id", "marked", status=2)
        self.assertIn("proves nothing", done.stdout)

    def test_a_check_file_reaches_the_old_program_only_through_path(self):
        self.on_main({"ttkit.ini": "", "bin/tool": "#!/bin/sh\necho 1\n"})
        self.write({"bin/tool": "#!/bin/sh\necho 2\n",
                    "a.check": "@Command 'bin/tool' {expected_output: '2'};"})
        self.assertIn("it would run today's",
                      self.call("ttrun", "--fails-on", "main", "a.check", status=2).stdout)
        self.write({"ttkit.ini": "[revision]\npath = bin\n",
                    "a.check": "@Command 'tool' {expected_output: '2'};"})
        self.assertIn("fails on the old",
                      self.call("ttrun", "--fails-on", "main", "a.check").stdout)
        self.assertEqual(list(self.folder.glob("*.out")), [])

    def test_an_absolute_executable_is_taken_from_each_tree(self):
        self.on_main({"suite/config.app": f"executable:{self.folder}/tool\n",
                      "suite/testsuite.app": "t\n", "suite/t/options.app": "",
                      "tool": "#!/bin/sh\necho 1\n"})
        self.write({"tool": "#!/bin/sh\necho 2\n"})
        self.assertIn("changed app:t/output", self.against("suite", status=1)[0])
        self.on_main({".gitignore": "/built\n", "built": "#!/bin/sh\n",
                      "suite/config.app": f"executable:{self.folder}/built\n"})
        self.assertIn("it would run today's", self.against("suite", status=2)[0])

    def test_an_installed_interpreter_runs_a_copy_of_the_old_script(self):
        self.on_main({"suite/config.app": "executable:/bin/sh\ncopy_test_path:script\n",
                      "suite/testsuite.app": "t\n", "suite/t/options.app": "script",
                      "suite/t/script": "echo 1\n"})
        self.write({"suite/t/script": "echo 2\n"})
        self.assertIn("changed app:t/output", self.against("suite", status=1)[0])

    def test_one_program_on_both_sides_with_any_data_proves_nothing(self):
        self.on_main({"suite/config.app": "executable:/bin/cat\ncopy_test_path:data\n",
                      "suite/testsuite.app": "t\n", "suite/t/options.app": "data/x",
                      "suite/t/data/x": "1\n", "source": "old\n"})
        self.write({"source": "new\n"})
        self.assertIn("nothing leads /bin/cat to the old tree's code",
                      self.against("suite", status=2)[0])
        self.write({"suite/t/data/x": "2\n"})
        self.against("suite", "--accept-changes", status=2)

    def test_only_code_of_the_old_tree_counts(self):
        self.write({"../installed/tool": "#!/bin/sh\necho 1\n", "../installed/tool.py": "print(1)",
                    "../installed/mine": '#!/bin/sh\nsh "$1"\n'})
        self.env.update(PATH=f"{self.home}/installed:{self.env['PATH']}",
                        PYTHONDONTWRITEBYTECODE="1")
        proving = ["sh {root}/a.sh", "python3 -B {root}/calc.py", "mine {root}/own", "{root}/a.sh",
                   "env A=1 timeout 60 {root}/a.sh", "sh -c 'cd {root} && ./a.sh | tool'",
                   "sh -c 'cd {root}; python3 -m calc'", "sh -c 'cp {root}/a.sh b; ./b'"]
        idle = ["tool {root}/data", "tool --in={root}/data", "tool {root}/a.sh", "{root}/link",
                "timeout 60 tool {root}/data", "sh -c 'tool {root}/data'",
                f"python3 {self.home}/installed/tool.py {{root}}/data",
                "python3 -m json.tool {root}/data", "tool"]
        (self.folder / "link").symlink_to(self.home / "installed/tool")
        self.on_main({"ttkit.ini": "", "a.sh": "#!/bin/sh\necho 1\n", "calc.py": "print(1)",
                      "own": "#!/usr/bin/env mine\necho 1\n", "data": "1\n",
                      "tests.yml": "applications:\n" + "".join(
                          f'- {{test_name: t{i}, command: "{command}", differential_test: true, '
                          'env: {DATA: "{root}/data"}}\n'
                          for i, command in enumerate(proving + idle))})
        output, _ = self.against(status=2)
        self.assertEqual([command for i, command in enumerate(proving + idle)
                          if re.search(f"broken  t{i}: .*nothing leads", output)], idle)
        self.assertIn(f" unchanged, 0 changed, {len(idle)} not compared", output)

    def test_a_run_that_went_wrong_on_both_sides_is_not_unchanged(self):
        declared = "  integration_tests: [{test_outputs: [{file: a.csv}]}]\n  values"
        self.on_main({"ttkit.ini": "[revision]\nbuild = cp source program\n"
                                   "[workflow]\nscan_errors = bad\n", "bad": "Traceback\n"})
        for script, tests, complaint in (
                ("echo 1 >a.log", WORKFLOW, "there is no file to compare"),
                ("echo 1; echo Traceback >&2", WORKFLOW, "1 line matches scan_errors"),
                ("echo 1", WORKFLOW.replace("  values", declared), "a.csv was not written")):
            self.on_main({"source": f"#!/bin/sh\n{script}\n", "tests.yml": tests})
            self.assertIn(complaint, self.against(status=2)[0])

    def test_what_is_not_compared_is_named(self):
        self.on_main({"source": "#!/bin/sh\necho 1; echo 1 >a.log; echo note >&2\n"
                                'cd "${0%/*}"; mkdir .cache; echo $$ >.cache/pid\n',
                      "tests.yml": WORKFLOW + "- {test_name: slow, command: 'false', "
                      "differential_test: true, skip_integration_test: slow}\n"})
        self.write({"source": self.read("source").replace("1 >", "2 >")})
        output, report = self.against(status=0)
        self.assertIn("omitted unmarked: it is no differential test\n"
                      "skip    slow: slow\n"
                      "omitted marked/ttkit: it holds standard error, generated files and an "
                      "application's standard output\n"
                      "omitted marked/a.log: [differential] exclude has *.log\n"
                      "omitted {root}/.cache/pid: it is in a hidden folder\n"
                      "1 unchanged, 0 changed, 0 not compared, 3 left out\n", output)
        self.assertIn("marked/a.log", report)

    def test_a_binary_file_an_integer_and_a_computed_time_or_id_are_results(self):
        for template, old, new in (
                (r"printf '\0{}' >out", "a", "b"),
                ("echo {} >out", 10 ** 15, 10 ** 15 + 1),
                ("echo '{{\"n\": {}}}' >out.json", 10 ** 15, 10 ** 15 + 1),
                ("echo {}-05-21T07:16:04Z >out", 1961, 1993),
                ("echo 886313e1-3b8a-5372-9b90-0c9aee199e5{} >out", "d", "e")):
            self.on_main({"source": f"#!/bin/sh\n{template.format(old)}\n"})
            self.write({"source": f"#!/bin/sh\n{template.format(new)}\n"})
            self.assertIn("changed marked/out", self.against(status=1)[0])

    def test_the_time_of_the_run_is_evened_out_in_utc_and_local_time(self):
        self.env["TZ"] = "XXX-5:45"
        self.on_main({"source": "#!/bin/sh\ndate '+%F %T.%N%:z'; date -u +%FT%T.%NZ\n"})
        self.against(status=0)

    def test_two_sides_that_fail_alike_prove_nothing_unless_that_is_expected(self):
        self.on_main({"s/config.app": "executable:${TEXTTEST_ROOT}/tool\n", "s/t/options.app": "",
                      "s/testsuite.app": "t\n", "s/tool": "#!/bin/sh\necho no input; exit 3\n"})
        self.assertIn("broken  app:t: both sides exit with status 3, which the test does not "
                      "expect; does it need a file that git ignores?\n",
                      self.against("s", "--accept-changes", status=2)[0])
        self.assertIn("app:t fails alike on both trees, which proves nothing",
                      self.call("ttrun", "--fails-on", "main", "s", status=2).stdout)
        self.on_main({"s/t/exitcode.app": "3\n"})
        self.against("s", status=0)

    def test_a_folder_stands_for_a_root_below_the_top(self):
        self.on_main({"sub/" + name: self.read(name)
                      for name in ("ttkit.ini", "tests.yml", "source")})
        shutil.copytree(self.folder / "sub", self.home / "old")
        self.call("ttrun", "--against", self.home / "old", cwd="sub")
        self.write({"sub/source": PROGRAM.format(answer=42, mass=2)})
        for old in (self.home / "old", "main"):
            self.assertIn("1 unchanged, 1 changed",
                          self.call("ttrun", "--against", old, cwd="sub", status=1).stdout)

    def test_a_submodule_is_as_the_old_tree_had_it(self):
        self.write({"lib/tool": "#!/bin/sh\necho 1\n"})
        self.git("-C", "lib", "init", "-q")
        self.git("-C", "lib", "add", "tool")
        self.git("-C", "lib", "commit", "-q", "-m", "first")
        self.on_main({"tests.yml": WORKFLOW.replace("/program", "/lib/tool")})
        self.against(status=0)
        self.write({"lib/tool": "#!/bin/sh\necho 2\n"})
        self.git("-C", "lib", "commit", "-q", "-a", "-m", "second")
        self.assertIn("changed marked/stdout", self.against(status=1)[0])

    def test_a_submodule_that_has_moved_is_found(self):
        self.write({"../lib/tool": "#!/bin/sh\necho 1\n"})
        for words in ("init", "-q"), ("add", "tool"), ("commit", "-q", "-m", "first"):
            self.git("-C", "../lib", *words)
        self.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", "../lib", "lib")
        self.on_main({"tests.yml": WORKFLOW.replace("/program", "/lib/tool")})
        self.git("mv", "lib", "vendor")
        self.write({"tests.yml": WORKFLOW.replace("/program", "/vendor/tool")})
        self.assertIn("1 unchanged, 0 changed", self.against(status=0)[0])
        self.git("rm", "-qf", "vendor")
        shutil.rmtree(self.folder / ".git/modules")
        self.assertIn("the old revision has a submodule at lib, and git has no copy of it here",
                      self.against(status=2)[0])

    def test_the_variables_of_a_git_hook_mislead_neither_git_nor_the_build(self):
        self.on_main({"sub/ttkit.ini": "[revision]\nbuild = sh -c 'test -z $GIT_DIR'\n",
                      "sub/tests.yml": WORKFLOW.replace("/program", "/../source")})
        self.env["GIT_DIR"] = str(self.folder / ".git")
        self.assertIn("2 unchanged, 0 changed", self.against("sub", status=0)[0])

    def test_an_installed_link_to_todays_code_proves_nothing(self):
        self.on_main({"ttkit.ini": "[revision]\npath = .\n",
                      ".gitignore": ".venv\n__pycache__\n", "calc.py": "print(1)",
                      "tests.yml": WORKFLOW.replace("{root}/program", "calc {root}/source")})
        self.write({"calc.py": "print(2.5)"})
        launcher = f"#!/usr/bin/env python3\nimport sys\nsys.path[0] = '{self.folder}'\nimport calc"
        path = self.env["PATH"]
        for folder, complaint in (
                (self.folder / ".venv", f"it would run today's {self.folder}/.venv/calc"),
                (self.home / "venv", f"today's {self.folder}/calc.py was opened while the old "
                                     "tree's tests ran, so they prove nothing")):
            self.write({folder / "calc": launcher})
            self.env["PATH"] = f"{folder}:{path}"
            done = self.call("ttrun", "--against", "main", status=2)
            self.assertIn(complaint, done.stdout + done.stderr)

    def test_both_sides_may_read_todays_resources(self):
        self.on_main({"static/in": "1\n", "source": 'cat "$1"\n',
                      "tests.yml": WORKFLOW.replace("{root}/program", "sh {root}/source "
                                                                      "${static:in}")})
        self.write({"static/in": "2\n"})
        self.against(status=0)

    def test_fails_on_names_a_search_path_that_the_tests_lead_to_todays_code(self):
        self.on_main({"s/config.app": "executable:${TEXTTEST_ROOT}/main\n", "s/lib/calc.py": "",
                      "s/main": "#!/usr/bin/env python3\nimport calc\n", "s/testsuite.app": "t\n",
                      "s/environment.app": "PYTHONPATH:${TEXTTEST_ROOT}/lib\n",
                      "s/t/errors.app": "", "s/t/output.app": "right\n"})
        self.write({"s/lib/calc.py": "print('right')"})
        self.assertIn("PYTHONPATH leads to today's",
                      self.call("ttrun", "--fails-on", "main", "s", status=2).stdout)

    def test_a_file_that_the_old_tree_lacks_proves_nothing(self):
        for command in ('sh {root}/new.sh"', 'sh -c \'sh $IN\'"\n  env: {IN: "{root}/new.sh"}'):
            self.write({"new.sh": "echo answer 42\n",
                        "tests.yml": WORKFLOW.replace('{root}/program"', command)})
            done = self.call("ttrun", "--fails-on", "main", "-k", "not unm", status=2)
            self.assertIn("proves nothing on the old tree: the old tree has no new.sh", done.stdout)

    def test_fails_on_takes_an_executable_from_above_the_suite(self):
        self.on_main({"tool": "#!/bin/sh\necho 1\n"})
        self.write({"suite/config.app": "executable:${TEXTTEST_HOME}/../tool\n",
                    "suite/testsuite.app": "t\n", "suite/t/output.app": "2\n",
                    "suite/t/errors.app": "", "tool": "#!/bin/sh\necho 2\n"})
        self.assertIn("fails on the old tree",
                      self.call("ttrun", "--fails-on", "main", "suite").stdout)

    def test_the_simtools_settings_lead_an_installed_program_to_each_tree(self):
        shutil.copytree(SOURCE / "data/examples/simtools", self.folder, dirs_exist_ok=True,
                        copy_function=shutil.copyfile)
        self.env["PATH"] = f"{self.home}/installed:{self.env['PATH']}"
        self.on_main({
            "../installed/app": "#!/usr/bin/env python3\nfrom simtools import app\n",
            ".gitignore": "_version.py\n", "src/simtools/_version.py": "version = '9.9'\n",
            "src/simtools/app.py": "from ._version import version\nimport os, sys\n"
                                   "print(version, 1, file=open(os.path.dirname(sys.argv[2])"
                                   " + '/../out.txt', 'w'))\n",
            "tests/integration_tests/config/a.yml":
                "applications: [{application: app, configuration: {a: 1},"
                " differential_test: true}]"})
        self.against(status=0)
        self.write({"src/simtools/app.py": self.read("src/simtools/app.py").replace(", 1", ", 2")})
        self.assertIn("+0.0.0 2", self.against(status=1)[0])

    def test_a_signal_ends_the_build_too(self):
        mark = self.home / "pid"
        self.on_main({"ttkit.ini": "[revision]\nbuild = ./slow\n",
                      "slow": f"#!/bin/sh\nsleep 60 &\necho $! >p && mv p {mark}\nwait\n"})
        with subprocess.Popen(["ttrun", "--against", "main"], cwd=self.folder, env=self.env,
                              stderr=subprocess.DEVNULL) as run:
            while not mark.exists() and run.poll() is None:
                time.sleep(0.01)
            run.terminate()
        self.assertEqual(run.returncode, 2)
        self.assertRaises(ProcessLookupError, os.kill, int(mark.read_text()), 0)

    def test_fails_on_wants_a_wrong_answer_from_the_old_code(self):
        for old, status, words in (("41", 0, "fails on the old"), ("42", 1, "passes on the old"),
                                   ("", 2, "proves nothing")):
            self.write({"source": f"#!/bin/sh\necho answer {old}\n"})
            self.commit()
            self.program()
            self.write({"tests.yml": WORKFLOW})
            done = self.call("ttrun", "--fails-on", "HEAD", "-k", "not unmarked", status=status)
            self.assertIn(words, done.stdout)
        self.program(answer=7)
        self.assertIn("does not pass now",
                      self.call("ttrun", "--fails-on", "main", "-k", "not unm", status=1).stdout)
