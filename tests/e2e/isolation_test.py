"""No output of a program is lost, no crash is forgiven, and no program reaches the user's files."""

import json
import os
import signal
import stat
import subprocess
import sys

from scripts import ScriptSuiteTest, is_running

CRASH = "ulimit -c 0; kill -SEGV $$"


class OutputTest(ScriptSuiteTest):
    def test_opening_a_stream_again_loses_nothing(self):
        self.suite({"a": "echo inverted >/dev/stderr; echo done >/dev/stderr\n"
                         "echo early; echo ok >/dev/stdout"})
        self.write({"a/stderr.app": "done\n"})
        output = self.ttrun(status=1).stdout
        self.assertIn("    +inverted\n     done\n", output)
        self.assertIn("    +early\n     ok\n", output)

    def test_both_streams_may_be_larger_than_a_pipe(self):
        self.suite({"a": "seq 200000 >&2; seq 200000"})
        lines = "".join(f"{number}\n" for number in range(1, 200001))
        self.write({"a/stdout.app": lines, "a/stderr.app": lines})
        self.ttrun()

    def test_what_a_background_process_writes_soon_after_is_compared(self):
        self.suite({"a": "echo ok; (sleep 0.3; echo worker failed) &"})
        self.assertIn("    +worker failed\n", self.ttrun(status=1).stdout)

    def test_a_process_that_is_killed_is_named_and_counted(self):
        self.suite({"a": "echo ok; sleep 600 &", "b": "echo ok; sleep 600 >&- 2>&- &"})
        lines = self.ttrun("--jobs", 2).stdout.splitlines()
        self.assertEqual(lines[1:3] + lines[4:], [
            "pass   app:a: killed 'sleep', which was left running and could have written more "
            "output",
            "pass   app:b: killed 'sleep', which was left running",
            "2 tests left processes running, which were killed (--verbose says which)"])

    def test_a_server_outlives_its_step_and_is_not_blocked_by_its_pipe(self):
        self.write({"server": "#!/bin/sh\n(until [ -e asked ]; do sleep 0.01; done\n"
                              "seq 100000; touch served) &",
                    "client": "#!/bin/sh\ntouch asked; until [ -e served ]; do sleep 0.01; done",
                    "t.check": "@Command './server'; @Command './client';"})
        self.ttrun("--timeout", 60)
        self.assertTrue(self.read("t-Exec-1.out").endswith("\n100000\n"))


class CrashTest(ScriptSuiteTest):
    def test_a_crash_is_named_with_the_last_words(self):
        self.suite({"a": f"echo ok; echo bad mesh >&2; {CRASH}"})
        output = self.ttrun(status=1).stdout
        self.assertIn("fail   app:a: app crashed with SIGSEGV (Segmentation fault)\n", output)
        self.assertIn("    its errors end:\n     bad mesh\n", output)
        record = (self.runs()[0] / "ttkit-record.jsonl").read_text().splitlines()
        self.assertTrue(json.loads(record[1])["has_crashed"])

    def test_only_the_very_signal_in_the_standard_is_expected(self):
        self.suite({"same": f"echo ok; {CRASH}", "other": f"echo ok; {CRASH}",
                    "unsaid": f"echo ok; {CRASH}"},
                   "[run_dependent_text]\nexitcode:[0-9]+{REPLACE N}\n")
        self.write({"same/exitcode.app": "-11\n", "other/exitcode.app": "-6\n"})
        self.assertEqual(self.ttrun(status=1).results,
                         {"app:same": "pass", "app:other": "fail", "app:unsaid": "fail"})

    def test_discarding_the_exit_code_hides_no_crash(self):
        self.suite({"a": f"echo ok; {CRASH}", "b": "echo ok; exit 139", "c": "echo ok; exit 3"},
                   "discard_file:exitcode\n")
        self.assertEqual(
            {name: row.get("summary") for name, row in self.ttrun(status=1).rows.items()},
            {"app:a": "app crashed with SIGSEGV (Segmentation fault)", "app:c": None,
             "app:b": "app exited with status 139 (a shell's way to report SIGSEGV)"})

    def test_a_known_bug_excuses_a_crash_only_if_it_is_about_that(self):
        bug = "[b]\nsearch_file:{}\nsearch_string:{}\nbrief_description:b\nignore_other_errors:1\n"
        self.suite({"about": f"echo wrong; {CRASH}", "beside": f"echo wrong; {CRASH}"})
        self.write({"about/knownbugs.app": bug.format("exitcode", "-11"),
                    "beside/knownbugs.app": bug.format("stdout", "wrong")})
        self.assertEqual(self.ttrun(status=1).results, {"app:about": "known", "app:beside": "fail"})

    def test_last_words_that_the_rules_drop_are_shown(self):
        self.suite({"a": "echo Error: no restart file; exit 1"},
                   "[run_dependent_text]\nstdout:^(?!ok)\n")
        self.assertIn("app exited with status 1\n    its output ends:\n"
                      "     Error: no restart file\n", self.ttrun(status=1).stdout)


class UsersFilesTest(ScriptSuiteTest):
    def test_a_program_that_writes_its_standard_is_broken_every_time(self):
        self.suite({"a": 'echo new | tee "$TEXTTEST_ROOT/a/stdout.app"'})
        for _ in range(2):
            self.assertEqual(
                self.ttrun(status=2).rows["app:a"]["summary"],
                "the standard a/stdout.app changed while the test ran, so it proves nothing")

    def test_standard_input_is_a_copy_in_which_the_program_can_seek(self):
        self.suite({"a": "sort -o /dev/stdin /dev/stdin; head -n 1 /dev/stdin"})
        self.write({"a/stdin.app": "pear\nok\n"})
        self.ttrun()
        self.assertEqual(self.read("a/stdin.app"), "pear\nok\n")

    def test_no_link_in_copied_data_leads_to_the_users_files(self):
        links = {"file": self.folder / "mesh", "folder": self.folder / "shared",
                 "far": "../../mesh", "own": self.folder / "a/data/plain", "near": "plain",
                 "dangling": self.folder / "new", "null": "/dev/null"}
        self.suite({"a": "cd data; cat file far folder/inner own\n"
                         "for f in file far folder/inner folder/back dangling null own; do\n"
                         "echo changed >$f; done; cat plain; readlink near own null"},
                   "copy_test_path:data\n")
        self.write({"mesh": "m\n", "shared/inner": "i\n", "a/data/plain": "p\n",
                    "a/stdout.app": "m\nm\ni\np\nchanged\nplain\nplain\n/dev/null\n"})
        for name, target in links.items():
            (self.folder / "a/data" / name).symlink_to(target)
        (self.folder / "shared/back").symlink_to("../mesh")
        (self.folder / "shared/loop").symlink_to(self.folder / "shared")
        self.ttrun()
        self.assertEqual([self.read(name) for name in ("mesh", "shared/inner", "a/data/plain")],
                         ["m\n", "i\n", "p\n"])
        self.assertFalse((self.folder / "new").exists())

    def test_a_link_to_a_folder_above_the_data_is_refused(self):
        self.suite({"a": "echo ok"}, "copy_test_path:data\n")
        (self.folder / "a/data").mkdir()
        (self.folder / "a/data/root").symlink_to(self.folder)
        self.assertEqual(self.ttrun(status=2).rows["app:a"]["summary"],
                         f"{self.folder}/a/data/root: cannot be copied, since it links to a "
                         "folder that holds the data or the run")


class RunDirectoryTest(ScriptSuiteTest):
    def test_it_is_private_unless_it_is_shared(self):
        self.addCleanup(os.umask, os.umask(0o022))
        self.suite({"a": "echo ok"})
        for folder, options, mode in (("own", (), 0o700), ("shared", ("--share-run",), 0o755)):
            self.ttrun("--run-dir", self.home / folder, *options)
            run, = (self.home / folder).iterdir()
            self.assertEqual(stat.S_IMODE(run.stat().st_mode), mode)

    def test_texttest_does_not_take_it_for_its_own(self):
        """TextTest deletes each folder whose name, less its last two parts, is its session's."""
        self.suite({"a": "echo ok"})
        self.ttrun("-b", "nightly")
        self.assertEqual(self.runs()[0].name.split(".")[:-2], ["ttkit-nightly"])

    def test_the_rerun_command_finds_a_name_that_is_not_utf8(self):
        self.suite({"caf\udce9 d'or": "echo wrong"})
        rerun = self.call("ttrun", status=1).stdout.partition("rerun: ")[2].splitlines()[0]
        self.assertEqual(rerun, r"ttrun --id $'app:caf\xe9 d\'or'")
        self.call("bash", "-c", rerun, status=1)


class TtdiffRunTest(ScriptSuiteTest):
    def setUp(self):
        super().setUp()
        self.write({"expected": "ok\n"})

    def test_it_works_where_sigchld_is_ignored(self):
        self.call(sys.executable, "-c", "import os, signal\n"
                  "signal.signal(signal.SIGCHLD, signal.SIG_IGN)\n"
                  "os.execvp('ttdiff', 'ttdiff expected --run echo ok'.split())")

    def test_a_signal_ends_the_command_too(self):
        with subprocess.Popen(["ttdiff", "expected", "--run", "sh", "-c",
                               'sleep 600 & echo $! >"$NOTES/pid"; wait'], cwd=self.folder,
                              env=self.env, stderr=subprocess.PIPE, text=True) as child:
            pid, = self.note("pid")
            child.send_signal(signal.SIGTERM)
            self.assertEqual(child.communicate()[1], "ttdiff: sh was interrupted\n")
        self.assertEqual(child.returncode, 2)
        self.assertFalse(is_running(pid))

    def test_output_that_never_ends_is_not_compared(self):
        done = self.call("ttdiff", "expected", "--run", "sh", "-c", "echo ok; sleep 600 &",
                         status=2)
        self.assertEqual(done.stderr, "ttdiff: killed 'sleep', which sh left running; the output "
                                      "may lack its end, so it was not compared\n")
