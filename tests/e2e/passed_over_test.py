"""No test, file or ending of a TextTest suite is passed over in silence."""

import subprocess

from suites import HELLO, SuiteTest

COLLATED = "[collate_file]\nlog:*.out\n"


class Endings(SuiteTest):
    def test_a_collate_script_that_dies_or_cannot_start_breaks_the_test(self):
        for script, ending in [("kill -KILL $$", "SIGKILL"), ("sh -c 'kill -KILL $$'; exit", "137"),
                               ("./absent 2>/dev/null", "exited with status 127")]:
            with self.subTest(script):
                self.suite({"t": ("echo ERROR >a.out", "")},
                           COLLATED + "[collate_script]\nlog:${TEXTTEST_ROOT}/extract\n",
                           {"extract": f"#!/bin/sh\n{script}\n"})
                self.assertRegex(self.ttrun(status=2).stdout,
                                 f"config.app:5: the collate_script .*{ending}")

    def test_settings_for_every_stem_leave_the_exit_code_alone(self):
        for config, status in [("[run_dependent_text]\ndefault:^3$\n*:^2$", 1),
                               ("[floating_point_tolerance]\n*:5", 1),
                               ("[floating_point_tolerance]\nexitcode:5", 0)]:
            with self.subTest(config):
                self.suite({"t": ("exit 3", "")}, config + "\n", {"t/exitcode.app": "2\n"})
                self.ttrun(status=status)

    def test_no_text_for_every_stem_discards_the_exit_code(self):
        self.suite({"t": ("exit 3", "")}, "[discard_file_text]\ndefault:3\n")
        self.assertEqual(self.ttrun(status=1).results, {"app:t": "fail"})

    def test_an_exit_code_is_a_number_however_it_was_typed(self):
        for code, typed, status in [(3, "3", 0), (3, "\ufeff3\r\n", 0), (3, " 3 \n\n", 0),
                                    (0, "0\n", 0), (3, "0", 1), (0, "3", 1), (3, "3 4\n", 1)]:
            with self.subTest(code=code, typed=typed):
                self.suite({"t": (f"exit {code}", "")}, files={"t/exitcode.app": typed})
                self.ttrun(status=status)


class Choosing(SuiteTest):
    def test_a_named_test_runs_or_is_reported(self):
        self.suite(HELLO, files={"second/output.app": ""})
        for arguments, message in [
                (["t", "second"], "testsuite.app does not list this folder"),
                (["t", "second"], "second: found no test there"),
                (["-t", "t,second"], "-t 'second' chooses no test"),
                (["-tp", "t,second"], "-tp 'second' chooses no test")]:
            with self.subTest(arguments):
                done = self.ttrun(*arguments, status=2)
                self.assertEqual(done.results, {"app:t": "pass"})
                self.assertIn(message + "\n", done.stderr)

    def test_a_file_in_another_letter_case_is_reported(self):
        self.suite({"s/t": HELLO["t"]}, files={"good.check": '@Command "true";\n'})
        for name, proper in [("s/t/config.APP", "config.app"), ("s/t/table.App.v", "table.app.v"),
                             ("s/Options.app", "options.app"),
                             ("Environment.app", "environment.app")]:
            with self.subTest(name):
                self.write({name: ""})
                done = self.ttrun(status=2)
                (self.folder / name).unlink()
                self.assertIn(f"{name}: letter case counts in this name; did you mean '{proper}'?",
                              done.stdout + done.stderr)
        (self.folder / "config.app").rename(self.folder / "Config.app")
        self.assertIn("Config.app: letter case counts", self.ttrun(status=2).stderr)

    def test_other_formats_are_found_in_any_letter_case(self):
        self.write({"good.check": '@Command "true";\n', "BEAM.CHECK": '@Command "false";\n',
                    "T.YML": "applications:\n- {test_name: t, command: 'false'}\n"})
        self.assertEqual(sorted(self.ttrun(status=1).results.values()), ["fail", "fail", "pass"])

    def test_a_version_that_no_file_has(self):
        self.suite(HELLO)
        self.assertEqual(self.ttrun("-v", "t", status=2).stderr,
                         "ttrun: -v takes a version, and no file has the version 't'; "
                         "to choose the test, use -t t\n")
        self.assertEqual(self.ttrun("-v", "arm").stderr,
                         "ttrun: warning: no file of app has the version 'arm'\n")
        self.write({"t/output.app.arm": "hello\n", "t/output.app.t": "hello\n"})
        self.assertEqual(self.ttrun("-v", "arm,t").stderr, "")

    def test_a_checkout_location_alone_is_the_checkout(self):
        self.suite({"t": ("echo $TEXTTEST_CHECKOUT", f"{self.folder}/src\n")},
                   "checkout_location:${TEXTTEST_HOME}/src\n", {"src/tool": ""})
        self.assertEqual(self.ttrun().results, {"app:t": "pass"})

    def test_only_a_test_with_mocks_is_refused_for_capturemock(self):
        self.suite({**HELLO, "mocked": HELLO["t"]}, "import_config_file:capturemock_config\n",
                   {"capturemockrc.app": "[command line]\nintercepts = git\n",
                    "mocked/externalmocks.app": "<-CMD:git status\n"})
        done = self.ttrun(status=2)
        self.assertEqual(done.results, {"app:t": "pass", "app:mocked": "broken"})
        self.assertIn("externalmocks.app: replaying mocks (CaptureMock) is not supported",
                      done.stdout)


class Counting(SuiteTest):
    def test_three_ordinary_things_keep_their_verdicts_and_are_counted(self):
        self.suite({"emptied": ("echo noise 2", "noise 1\n"), "silent": ("", ""),
                    "two": ("echo 1 >a.out; echo 2 >b.out; echo noise", "noise\n")},
                   COLLATED + "[run_dependent_text]\noutput:noise\n",
                   {"two/log.app": "1\n", "stray/output.app": "", "data/x.txt": "",
                    "other/output.app": "", "testsuite.app.arm": "other\n"})
        done = self.ttrun()
        self.assertEqual(set(done.results.values()), {"pass"})
        self.assertEqual([line.split(" (")[0] for line in done.stdout.splitlines()[-3:]],
                         ["1 test checks nothing, since the rules hide all of its standards",
                          "1 test folder is in no testsuite file, and did not run",
                          "1 test has a collate pattern that several files match"])


class Adding(SuiteTest):
    def test_the_program_works_on_copies_of_its_arguments(self):
        self.write({"prog": '#!/bin/sh\necho new >"$1/r.txt"; shift; echo new | tee "$@"\n',
                    "out/r.txt": "mine", "a/x": "mine", "b/x": "mine", "tool.py": "mine"})
        made = self.call("ttrun", "--init", "app", "--run", "./prog", "out", "a/x", "b/x",
                         self.folder / "tool.py", self.folder / "fresh").stdout
        self.assertIn("out/r.txt is compared as out_r_txt", made)
        self.assertEqual(self.read("first/options.app"), "out x b/x tool.py fresh\n")
        self.ttrun()
        self.assertEqual({self.read(name) for name in ("out/r.txt", "a/x", "b/x", "tool.py")},
                         {"mine"})
        self.assertFalse((self.folder / "fresh").exists())

    def test_a_folder_that_holds_the_suite_is_refused(self):
        self.assertIn("this folder holds the suite",
                      self.call("ttrun", "--init", "app", "--run", "ls", "..", status=2).stderr)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_the_name_of_a_test_stays_a_word(self):
        self.call("ttrun", "--init", "app", "--run", "echo", "one")
        self.call("ttrun", "--add", "other", "--run", "echo", "first")
        self.assertEqual(self.read("other/stdout.app"), "first\n")
        self.assertFalse((self.folder / "other/config.app").exists())

    def test_parallel_calls_lose_no_test(self):
        self.call("ttrun", "--init", "app", "--run", "echo", "0")
        names = [f"s/t{number}" for number in range(8)]
        adding = [subprocess.Popen(["ttrun", "--add", name, "--run", "echo", name], env=self.env,
                                   cwd=self.folder, stdin=subprocess.DEVNULL,
                                   stdout=subprocess.DEVNULL) for name in names]
        self.assertEqual([process.wait() for process in adding], [0] * len(names))
        self.assertEqual(sorted(self.chosen()), ["first", *names])
