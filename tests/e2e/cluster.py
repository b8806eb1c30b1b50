"""Tests that slurm_test.py runs beside a throwaway cluster."""

import json
import os
import shutil
import signal
import time
from pathlib import Path

from scripts import ScriptSuiteTest, is_running

OK = "echo ok"
SLURM = ("--engine", "slurm")
# Hangs the first time, having said where it runs; passes after that.
HANG_ONCE = """if mkdir "$NOTES/once" 2>/dev/null; then
    echo $SLURM_JOB_ID $SLURMD_NODENAME $$ $PPID >"$NOTES/where"; exec sleep 600
fi; echo ok"""
COUNTED = 'echo run >>"$NOTES/count"; echo ok'
TIME_OUT = "echo 'Socket timed out on send/recv operation' >&2; exit 1"
MATRIX = """applications:
- test_name: refine
  command: echo ${n}
  matrix: {n: [8, 4, 2]}
  values: {size: {pattern: '(\\d+)'}}
  across: [{value: size, over: n, expect: shrinks}]
"""


class ClusterTest(ScriptSuiteTest):
    def queue(self):
        return self.call("squeue", "--noheader", "--format=%j").stdout.split()

    def wrap(self, command, script):
        """Put SCRIPT in COMMAND's place, with the real one as $real."""
        self.write({f"bin/{command}": f"#!/bin/sh\nreal={shutil.which(command)}\n{script}\n"})
        self.env["PATH"] = f"{self.folder}/bin:{self.env['PATH']}"

    def finish(self, child, status=0):
        """Return each id's result, having checked that it has only one."""
        self.assertEqual(child.wait(120), status, child.stdout.read())
        rows = [json.loads(line) for line in self.read("out.json").splitlines()]
        self.assertEqual(len(rows), len({row["id"] for row in rows}))
        return {row["id"]: row["result"] for row in rows}

    def start_hanging(self, *arguments):
        """Start one task, and return once its first test's result is in and its second hangs."""
        self.suite({"first": COUNTED, "hangs": HANG_ONCE, "last": OK})
        child = self.start(*SLURM, "--jobs", 1, "--json", "out.json", *arguments)
        where = self.note("where")
        self.wait_until(lambda: "first" in self.read("out.json"))
        return child, where

    def assert_all_pass(self, child):
        self.assertEqual(self.finish(child),
                         {"app:first": "pass", "app:hangs": "pass", "app:last": "pass"})


class OrdinaryTest(ClusterTest):
    def test_each_format_gets_the_local_results_and_can_be_approved(self):
        odd = "it's a \"suite\" $x %j"
        self.env["TEXTTEST_TMP"] = str(self.home / f"runs of {odd}")
        self.suite({"good": OK, "bad one": "echo wrong"}, folder=odd)
        self.write({f"{odd}/{name}": text for name, text in {
            "ttkit.ini": "[workflow]\nfiles = *.yml\n[tests.p]\neach = *.sh\nrun = sh {file}\n"
                         "[override.restart]\nmatch = read\ncontinues = write\n",
            "write.sh": "echo 1 >state", "write.expected": "", "read.sh": "cat state",
            "read.expected": "1\n", "refine.yml": MATRIX,
            "checks/a.check": '@Command "touch made";', "checks/b.check": '@Command "rm made";',
        }.items()})
        local = self.ttrun(cwd=odd, status=1).results
        self.assertEqual((len(local), local["p:read"]), (10, "pass"))
        self.assertEqual(self.ttrun(*SLURM, cwd=odd, status=1).results, local)
        self.call("ttapprove", "--all", cwd=odd)
        self.assertEqual(self.read(f"{odd}/bad one/stdout.app"), "wrong\n")

    def test_tasks_are_balanced_by_the_last_run(self):
        note = 'echo $SLURM_ARRAY_TASK_ID >"$NOTES/${PWD##*/}"; echo ok'
        self.suite({"a": note, "b": note, "slow": f"sleep 2; {note}", "c": note})
        self.ttrun()
        self.ttrun(*SLURM, "--jobs", 2)
        self.assertEqual([self.note(name) for name in ("slow", "a", "b", "c")],
                         [["0"], ["1"], ["1"], ["1"]])

    def test_a_refused_submission_names_the_cause(self):
        self.suite({"a": OK})
        self.assertIn("invalid partition", self.ttrun(*SLURM, "--partition", "no", status=2).stderr)

    def test_a_run_directory_that_the_nodes_cannot_see_is_named(self):
        self.suite({"a": OK})
        (self.folder / "private").mkdir()
        done = self.call("unshare", "--mount", "sh", "-c", "mount -t tmpfs none private && "
                         "ttrun --engine slurm --run-dir private", status=2)
        self.assertIn(f"the nodes seem not to see {self.folder}/private/", done.stdout)

    def test_a_submission_is_repeated_only_if_it_did_not_arrive(self):
        self.suite({"a": COUNTED})
        self.wrap("sbatch", 'echo call >>"$NOTES/calls"; '
                            f'mkdir "$NOTES/once" 2>/dev/null || $real "$@"; {TIME_OUT}')
        self.assertEqual(self.ttrun(*SLURM).results, {"app:a": "pass"})
        self.assertEqual((self.note("calls"), self.note("count")), (["call"] * 2, ["run"]))

    def test_an_array_that_arrives_twice_runs_once(self):
        self.suite({"a": f"{COUNTED}; sleep 2"})
        self.wrap("sbatch", '$real "$@"; $real "$@"')
        self.assertEqual(self.ttrun(*SLURM).results, {"app:a": "pass"})
        self.assertEqual(self.note("count"), ["run"])

    def test_a_submission_that_is_given_up_is_cancelled(self):
        self.suite({"a": OK})
        self.write({"ttkit.ini": "[slurm]\npatience = 0\n"})
        self.wrap("sbatch", f'$real --hold "$@"; {TIME_OUT}')
        self.assertIn("timed out", self.ttrun(*SLURM, status=2).stderr)
        self.wait_until(lambda: not self.queue())

    def test_a_job_that_the_site_renames_is_followed_and_cancelled(self):
        self.wrap("sbatch", 'echo Welcome; for word; do shift; case $word in --job-name=*) '
                            'word=--job-name=site;; esac; set -- "$@" "$word"; done; $real "$@"')
        child, (_, _, pid, _) = self.start_hanging()
        self.assertEqual(self.queue(), ["site"])
        child.send_signal(signal.SIGINT)
        self.assertEqual(self.finish(child, 2), {"app:first": "pass"})
        self.wait_until(lambda: not self.queue() and not is_running(pid))

    def test_the_variables_of_an_outer_allocation_do_not_reach_the_tasks(self):
        self.suite({"a": 'echo ${SLURM_NTASKS_PER_NODE-no} ${SLURM_MEM_PER_CPU-no} $SLURM_MPI_TYPE '
                         '$(srun echo x) >"$NOTES/seen"; echo ok'})
        self.ttrun(*SLURM, env={"SLURM_JOB_ID": "77", "SLURM_NTASKS_PER_NODE": "64",
                                "SLURM_MEM_PER_CPU": "99999", "SLURM_MPI_TYPE": "none"})
        self.assertEqual(self.note("seen"), ["no", "no", "none", "x"])

    def test_what_would_hide_the_job_is_refused(self):
        self.suite({"a": OK})
        for word, name in (("--clusters=x", "--clusters"), ("--cluster=x", "--clusters"),
                           ("-Mx", "--clusters"), ("--wait", "--wait"), ("-W", "--wait")):
            self.assertIn(f"sbatch's {name}",
                          self.ttrun(*SLURM, f"--sbatch={word}", status=2).stderr)
        self.assertIn("SBATCH_CLUSTERS would",
                      self.ttrun(*SLURM, env={"SBATCH_CLUSTERS": "x"}, status=2).stderr)
        self.ttrun(*SLURM, "--sbatch=--wait-all-nodes=0")

    def test_tasks_cancelled_while_waiting_are_not_blamed_on_the_file_system(self):
        self.suite({"a": OK, "b": OK})
        self.wrap("sbatch", '$real --hold "$@"; scancel --state=PENDING')
        done = self.ttrun(*SLURM, status=2)
        self.assertEqual(done.results, {"app:a": "broken", "app:b": "broken"})
        self.assertIn("cancelled before it started", done.stdout)
        self.assertNotIn("seem not to see", done.stdout)

    def test_an_ending_is_remembered_after_slurm_forgets_it(self):
        self.suite({"a": OK})
        self.wrap("sbatch", 'touch "$NOTES/fresh"; echo 999')
        self.wrap("squeue", 'if rm "$NOTES/fresh"; then echo "0|BOOT_FAIL|None|local"; '
                            'echo "1|RUNNING|None|local"; else $real "$@"; fi')
        self.assertIn("ended as BOOT_FAIL", self.ttrun(*SLURM, status=2).stdout)

    def test_srun_can_use_the_cores_of_a_task(self):
        self.suite({"a": 'for shape in "-n2 -c1" "-n1 -c2" ""; do '
                         'srun $shape echo x | wc -l; done >"$NOTES/ranks"; echo ok'})
        self.ttrun(*SLURM, "--cpus-per-task", 2)
        self.assertEqual(self.note("ranks"), ["2", "1", "1"])

    def test_a_controller_that_dies_in_a_request_is_asked_again(self):
        self.suite({"a": OK})
        self.wrap("scontrol", 'mkdir "$NOTES/once" 2>/dev/null || exec $real "$@"; '
                              "echo 'slurm_load_ctl_conf error: Connection reset by peer' >&2; "
                              "exit 1")
        self.assertEqual(self.ttrun(*SLURM).results, {"app:a": "pass"})


class FaultTest(ClusterTest):
    def test_a_cancelled_task_keeps_what_it_finished(self):
        child, (job, *_) = self.start_hanging()
        self.call("scancel", job)
        self.assert_all_pass(child)
        self.assertEqual(self.note("count"), ["run"])

    def test_a_test_that_twice_has_no_result_is_broken(self):
        self.suite({"first": OK, "cancels": "sleep 1; scancel $SLURM_JOB_ID; sleep 600"})
        child = self.start(*SLURM, "--jobs", 1, "--json", "out.json")
        self.assertEqual(self.finish(child, 2),
                         {"app:first": "pass", "app:cancels": "broken"})

    def test_a_pass_just_before_the_task_is_ended_is_not_trusted(self):
        # The task is stopped, so that it has the result by the time that it hears the signal.
        self.suite({"a": 'mkdir "$NOTES/once" 2>/dev/null || exit; read -r _ _ _ task _ '
                         '</proc/$PPID/stat; kill -STOP $task; echo ok; echo $task >"$NOTES/task"'})
        child = self.start(*SLURM, "--json", "out.json")
        task = int(*self.note("task"))
        time.sleep(1)
        os.kill(task, signal.SIGTERM)
        os.kill(task, signal.SIGCONT)
        self.assertEqual(self.finish(child, 1), {"app:a": "fail"})

    def test_a_check_whose_members_have_ended_is_submitted_again(self):
        self.write({"ttkit.ini": "[workflow]\nfiles = *.yml\n",
                    "size": f'#!/bin/sh\nif [ $1 = 2 ]; then {HANG_ONCE} >&2; fi; echo $1\n',
                    "refine.yml": MATRIX.replace("echo", f"{self.folder}/size")})
        child = self.start(*SLURM, "--jobs", 1, "--json", "out.json")
        job, *_ = self.note("where")
        self.wait_until(lambda: self.read("out.json").count("\n") == 2)
        self.call("scancel", job)
        self.assertEqual(list(self.finish(child).values()), ["pass"] * 4)

    def test_a_requeued_task_does_not_count_twice(self):
        child, (job, *_) = self.start_hanging("--sbatch=--requeue")
        self.call("scontrol", "requeue", job)
        self.assert_all_pass(child)

    def test_an_interrupt_cancels_our_jobs_and_no_others(self):
        other = self.call("sbatch", "--parsable", "-J", "other", "--wrap", "sleep 600").stdout
        child, (_, _, pid, _) = self.start_hanging()
        child.send_signal(signal.SIGINT)
        self.assertEqual(self.finish(child, 2), {"app:first": "pass"})
        self.wait_until(lambda: self.queue() == ["other"] and not is_running(pid))
        self.call("scancel", other.strip())

    def test_a_controller_that_is_away_is_outlasted(self):
        child, (job, *_) = self.start_hanging()
        controller = int(Path(self.env["SLURM_CONF"]).with_name("slurmctld.pid").read_text())
        os.kill(controller, signal.SIGSTOP)
        time.sleep(8)
        os.kill(controller, signal.SIGCONT)
        self.call("scancel", job)
        self.assert_all_pass(child)

    def test_the_tests_of_a_killed_node_run_elsewhere(self):
        child, (_, node, program, worker) = self.start_hanging()
        task = Path(f"/proc/{worker}/stat").read_text().split()[3]
        step_daemon = Path(f"/proc/{task}/stat").read_text().split()[3]
        daemon = Path(self.env["SLURM_CONF"]).with_name(f"{node}.pid").read_text()
        for number in (signal.SIGSTOP, signal.SIGKILL):
            for pid in (program, worker, task, step_daemon, daemon):
                os.kill(int(pid), number)
        # The controller would take five minutes to conclude this.
        self.call("scontrol", "update", f"nodename={node}", "state=down", "reason=killed")
        self.assert_all_pass(child)
        self.assertEqual(self.note("count"), ["run"])


class PartitionTest(ClusterTest):
    def test_the_tasks_fill_the_partition_that_the_job_goes_to(self):
        self.suite({f"t{index}": 'echo $SLURM_ARRAY_TASK_COUNT >"$NOTES/tasks"; echo ok'
                    for index in range(7)})
        brief = {"SBATCH_PARTITION": "brief"}
        for arguments, env, tasks in (
                ((), {}, "4"), ((), brief, "2"), (("--partition", "local"), brief, "6"),
                (("--partition", "local", "--sbatch=-p", "--sbatch=brief"), {}, "2")):
            self.ttrun(*SLURM, *arguments, env=env)
            self.assertEqual(self.note("tasks"), [tasks])

    def test_more_time_than_the_partition_allows_ends_the_run(self):
        self.suite({"a": OK})
        done = self.ttrun(*SLURM, "--partition", "brief", "--time", 10, status=2)
        self.assertIn("--time is over the partition's limit", done.stderr)
        self.wait_until(lambda: not self.queue())
        self.ttrun(*SLURM, "--partition", "brief,pair", "--time", 10)

    def test_each_obstacle_is_named_once(self):
        self.suite({"a": OK, "b": OK})
        self.call("scontrol", "update", "partitionname=brief", "state=down")
        self.wrap("squeue", """$real "$@" | tee "$NOTES/seen"
            grep -q Held "$NOTES/seen" && scontrol release $($real -h -o %F | uniq)
            grep -q Down "$NOTES/seen" && scontrol update partitionname=brief state=up; true""")
        told = self.ttrun(*SLURM, "--partition", "brief", "--sbatch=--hold").stderr
        self.assertEqual((told.count("JobHeld"), told.count("PartitionDown")), (1, 1), told)


class SmallArrayTest(ClusterTest):
    def test_no_more_tasks_are_made_than_are_allowed(self):
        self.suite({f"t{index}": 'echo $SLURM_ARRAY_TASK_ID >>"$NOTES/tasks"; echo ok'
                    for index in range(7)})
        self.assertEqual(list(self.ttrun(*SLURM, "--jobs", 6).results.values()), ["pass"] * 7)
        self.assertEqual(sorted(self.note("tasks")), list("0000111"))
