"""The runner: scheduling, misbehaving tests, interrupts and reports."""

import json
import os
import pty
import signal
import subprocess
from xml.etree import ElementTree

from scripts import ScriptSuiteTest, is_running

OK = "echo ok"
WRONG = "echo wrong"
ESCAPE = 'setsid sh -c \'echo $$ >"$NOTES/pid"; exec sleep 600\' &\n' \
         'until [ -s "$NOTES/pid" ]; do sleep 0.01; done\n'


class SchedulingTest(ScriptSuiteTest):
    def test_jobs_run_together_and_are_reported_in_order(self):
        self.suite({"a": 'until [ -e "$NOTES/c" ]; do sleep 0.01; done; echo ok', "b": OK,
                    "c": 'touch "$NOTES/c"; echo ok'})
        lines = self.ttrun("--jobs", 2, "--timeout", 60).stdout.splitlines()
        self.assertEqual(lines[:4], [f"{self.folder}: 3 tests in the texttest format",
                                     "pass   app:a", "pass   app:b", "pass   app:c"])
        self.assertRegex(lines[4], r"^3 passed, 0 failed in ")

    def test_a_failure_shows_a_cut_diff_and_a_rerun_command_that_works(self):
        self.suite({"a": OK, "it's long": "seq 1000"})
        output = self.ttrun("--jobs", 1, status=1).stdout
        self.assertIn("    -ok\n    +1\n", output)
        self.assertLess(output.count("\n"), 60)
        rerun = output.partition("rerun: ")[2].splitlines()[0]
        self.assertIn("0 passed, 1 failed", self.call("sh", "-c", rerun, status=1).stdout)

    def test_the_rerun_command_keeps_paths_apart_and_needs_no_cluster(self):
        self.suite({"a": "echo wrong"}, "queue_system_module:SGE\n", folder="sub")
        output = self.call("ttrun", "-v", "x", "--engine", "local", "--time", 5, "sub",
                           status=1).stdout
        rerun = output.partition("rerun: ")[2].splitlines()[0]
        self.assertEqual(rerun, "ttrun sub -v x --engine=local --id app.x:a")
        self.call("sh", "-c", rerun, status=1)

    def test_fail_fast_starts_nothing_more(self):
        self.suite({"a": OK, "b": WRONG, "c": 'touch "$NOTES/ran"'})
        done = self.ttrun("--fail-fast", "--jobs", 1, status=1)
        self.assertEqual(done.results, {"app:a": "pass", "app:b": "fail", "app:c": "skip"})
        self.assertFalse((self.notes / "ran").exists())

    def test_a_pass_after_a_retry_is_flaky(self):
        self.suite({"flaky": '[ -e "$NOTES/again" ] && echo ok; touch "$NOTES/again"; true',
                    "bad": WRONG})
        rows = self.ttrun("--retries", 2, status=1).rows
        self.assertEqual([(row["result"], row["attempts"], row.get("flaky"))
                          for row in (rows["app:flaky"], rows["app:bad"])],
                         [("pass", 2, True), ("fail", 3, None)])
        self.assertEqual(rows["app:flaky"]["summary"], "in an earlier attempt, stdout differs")

    def test_a_result_that_could_have_no_standard_is_broken(self):
        cases = {"fifo": ("mkfifo out.app", "not a regular file"),
                 "output": ("rm stdout.app; mkfifo stdout.app", "not a regular file"),
                 "folder": ("mkdir out.app", "not a regular file"),
                 "options": ("echo x >options.app", "named like a file that defines a test"),
                 "data": ("echo x >script.app", "named like a file that the test takes as data")}
        self.suite({name: f"{script}; echo ok" for name, (script, _) in cases.items()},
                   "[discard_file_text]\nout:x\n")
        rows = self.ttrun("--stream", "--html", "../report.html", status=2).rows
        for name, (_, cause) in cases.items():
            self.assertIn(cause, rows[f"app:{name}"]["summary"])
        self.call("ttapprove", "--all", status=None)
        self.assertEqual(len(list(self.folder.glob("*/*"))), 3 * len(cases))

    def test_a_test_inside_another_is_broken(self):
        self.suite({"a/b": OK, "a": OK, "c/d": OK})
        self.assertEqual(self.ttrun(status=2).results,
                         {"app:a/b": "broken", "app:a": "pass", "app:c/d": "pass"})

    def test_defaults_come_from_the_ini_file_and_options_win(self):
        self.suite({"bad": WRONG})
        self.write({"ttkit.ini": "[run]\nretries = 2\njunit = report.xml\n"})
        self.assertEqual(self.ttrun(status=1).rows["app:bad"]["attempts"], 3)
        self.assertIn("<failure", self.read("report.xml"))
        self.assertEqual(self.ttrun("--retries", 0, status=1).rows["app:bad"]["attempts"], 1)
        self.write({"ttkit.ini": "[run]\nretires = 2\n"})
        self.assertIn("did you mean 'retries'?", self.ttrun(status=2).stderr)

    def test_two_runs_at_once_do_not_collide(self):
        self.suite({"a": 'echo $ME >own; touch "$NOTES/$ME"\n'
                         'until [ -e "$NOTES/1" ] && [ -e "$NOTES/2" ]; do sleep 0.01; done\n'
                         '[ $(cat own) = $ME ] && echo ok'})
        children = []
        for self.env["ME"] in "12":
            children.append(self.start("--timeout", 60))
        self.assertEqual([child.wait() for child in children], [0, 0])

    def test_stream_shows_output_before_the_test_ends(self):
        self.suite({"a": 'echo ok; until [ -e "$NOTES/seen" ]; do sleep 0.01; done'})
        child = self.start("--stream", "--timeout", 60)
        self.assertIn("app:a| ok\n", iter(child.stdout.readline, ""))
        (self.notes / "seen").touch()
        self.assertEqual(child.wait(), 0)

    def test_a_terminal_gets_progress_and_only_failures(self):
        self.suite({"slow": "sleep 0.5; echo ok", "bad": WRONG})
        ours, theirs = pty.openpty()
        child = subprocess.Popen(["ttrun"], cwd=self.folder, env=self.env, stdout=theirs)
        os.close(theirs)
        seen = b""
        while b" passed, " not in seen:
            seen += os.read(ours, 4096)
        self.assertEqual(child.wait(), 1)
        os.close(ours)
        self.assertRegex(seen, rb"\[\d/2, \d failed, \d+ s\] app:slow")
        self.assertIn(b"\033[31mfail  \033[m app:bad", seen)
        self.assertNotIn(b"pass  ", seen)


class MisbehaviourTest(ScriptSuiteTest):
    def test_a_timeout_ends_what_left_the_process_group(self):
        self.suite({"a": f"{ESCAPE}echo ok; sleep 600", "b": OK})
        done = self.ttrun("--timeout", 2, "--jobs", 1, status=1)
        self.assertEqual(done.results, {"app:a": "fail", "app:b": "pass"})
        self.assertIn("timed out", done.rows["app:a"]["summary"])
        self.assertFalse(is_running(self.note("pid")[0]))

    def test_a_child_left_behind_is_ended(self):
        self.suite({"a": f"{ESCAPE}echo ok"})
        self.ttrun()
        self.assertFalse(is_running(self.note("pid")[0]))

    def test_nothing_of_one_sandbox_shows_in_the_next(self):
        clean = '[ "$(find . ! -perm -u+w; ls -A . framework_tmp | wc -l)" = 7 ] && echo ok\n'
        self.suite({name: f"{clean}{mess}" for name, mess in {
            "a": "touch .hidden framework_tmp/x; mkdir more", "b": "chmod 500 framework_tmp",
            "c": "chmod 500 .", "d": 'rmdir framework_tmp; ln -s "$NOTES" framework_tmp', "e": "",
        }.items()})
        self.ttrun("--jobs", 1)
        self.assertEqual([path for path in self.runs()[0].iterdir() if path.is_dir()], [])

    def test_closed_output_and_absent_input_do_not_hang(self):
        self.suite({"closes": "echo ok; exec >&- 2>&-; sleep 0.1", "reads": "cat; echo ok"})
        self.ttrun(stdin="not for the test\n")

    def test_a_flood_is_ended_and_its_disk_given_back(self):
        self.suite({"a": "yes", "b": OK})
        self.write({"ttkit.ini": "[run]\noutput_limit = 2\n"})
        done = self.ttrun(status=1)
        self.assertEqual(done.results, {"app:a": "fail", "app:b": "pass"})
        self.assertIn("2 MB (output_limit in ttkit.ini)", done.stdout)
        self.assertLessEqual(os.stat(done.rows["app:a"]["sandbox"] + "/stdout.app").st_size, 2**20)

    def test_a_test_that_signals_its_worker_harms_no_other(self):
        self.suite({"kills": f"{ESCAPE}kill -KILL $PPID; sleep 600", "b": OK,
                    "asks": "kill -TERM $PPID; sleep 600", "c": OK, "group": "kill 0", "d": OK})
        done = self.ttrun("--jobs", 1, status=2)
        self.assertEqual(list(done.results.values()),
                         ["broken", "pass", "broken", "pass", "fail", "pass"])
        self.assertFalse(is_running(self.note("pid")[0]))

    def test_an_interrupt_ends_everything_and_keeps_what_finished(self):
        self.suite({"a": WRONG, "b": f"trap '' TERM\n{ESCAPE}echo partial; sleep 600", "c": OK})
        child = self.start("--jobs", 1, "--json", "out.json", "--junit", "out.xml")
        pid = self.note("pid")[0]
        child.send_signal(signal.SIGINT)
        self.assertEqual(child.wait(), 2)
        self.assertFalse(is_running(pid))
        rows = map(json.loads, self.read("out.json").splitlines())
        self.assertEqual([row["result"] for row in rows], ["fail", "broken"])
        self.assertEqual(ElementTree.parse(self.folder / "out.xml").getroot().get("errors"), "2")
        self.call("ttapprove", "--all", status=None)
        self.assertEqual([self.read("a/stdout.app"), self.read("b/stdout.app")],
                         ["wrong\n", "ok\n"])

    def test_killing_the_runner_ends_its_tests(self):
        self.suite({"a": f"{ESCAPE}sleep 600"})
        child = self.start()
        pid = self.note("pid")[0]
        child.kill()
        self.wait_until(lambda: not is_running(pid))

    def test_too_few_descriptors_never_give_a_pass(self):
        self.suite({f"t{index}": WRONG for index in range(8)})
        self.env["LSAN_OPTIONS"] = "detect_leaks=0"  # that needs descriptors too
        for limit in range(4, 14):
            done = self.call("sh", "-c", f"ulimit -n {limit}; exec ttrun --jobs 8", status=None)
            self.assertIn(done.returncode, (1, 2), done.stderr)
            self.assertNotIn("\npass", done.stdout)


class ReportTest(ScriptSuiteTest):
    def test_reports_stay_valid_whatever_is_printed(self):
        self.suite({"a<&\"b": r"printf '\033[2J<b>]]>&\001\377\357\277\277\n'", "c": OK})
        done = self.ttrun("--junit", "out.xml", status=1)
        case = ElementTree.parse(self.folder / "out.xml").find("testcase[failure]")
        self.assertEqual(case.get("name"), "app:a<&\"b")
        self.assertIn(r"\x1b[2J<b>]]>&\x01\xff", case.find("failure").text)
        self.assertNotIn("\033", done.stdout)

    def test_a_report_that_cannot_be_written_is_trouble(self):
        self.suite({"a": OK})
        for option in ("--json", "--junit"):
            self.assertIn("/dev/full: cannot write",
                          self.call("ttrun", option, "/dev/full", status=2).stderr)
