"""When the machine fails, programs give no false pass, do not crash, and damage no standard."""

import collections
import os
import re
import shutil
import signal
import subprocess

from harness import BIN, ProgramTest

# The files that the job changes are its products.  They are whole if it ends with its own status.
Job = collections.namedtuple("Job", "command status products", defaults=[()])

ROWS = "".join(f"{index} {index}.5\n" for index in range(1000))
OLD, NEW = f"pid 1\n{ROWS}old\n", f"pid 2\n{ROWS}new\n"
FILES = {
    "old": OLD, "new": NEW, "old.csv": "a,b\n1,2\n", "new.csv": "a,b\n1,3\n",
    "left/same": OLD, "right/same": OLD, "left/x": OLD, "right/x": NEW,
    "suite/config.app": "executable:/bin/cat\nfilename_convention_scheme:standard\n"
                        "import_config_file:rules\n",
    "suite/rules": "[run_dependent_text]\nstdout:^pid\n",
    "suite/testsuite.app": "a\n",
    "suite/a/stdin.app": NEW, "suite/a/stdout.app": OLD, "suite/a/stderr.app": "",
    "check/a.check": "@Command 'cat a.res'; @Precision 1e-6; @Test 'a.res' 'a.ref' 2;",
    "check/a.res": ROWS + "0 1\n", "check/a.ref": ROWS + "0 2\n",
    "flow/ttkit.ini": "[run]\njobs = 1\n",
    "flow/a.yml": "applications:\n- test_name: a\n  command: echo 2\n"
                  "  values: {x: {file: stdout, pattern: '(\\d)'}}\n  assert: [x < 1]\n",
}
COMPARING = [
    Job("ttfilter -e ^pid -u 5 new > out", 0, ["out"]),
    Job("ttdiff -r 1e-6 old new > out", 1, ["out"]),
    Job("ttdiff --format csv old.csv new.csv", 1),
    Job("ttdiff --report out left right", 1, ["out"]),
]
RUNNING = [
    Job("ttdiff old --run cat new", 1),
    Job("ttrun --jobs 1 suite", 1),
    Job("ttrun flow", 1),
    Job("ttcheck check/a.check", 1),
]
APPROVING = [
    Job("ttdiff -e ^pid --approve old new", 0, ["old"]),
    Job("ttapprove -d suite --all", 0, ["suite/a/stdout.app"]),
]
JOBS = COMPARING + RUNNING + APPROVING
UNLOADED = 127  # the status when the dynamic loader fails
IS_SANITIZED = b"__asan_init" in (BIN / "ttdiff").read_bytes()


class FaultTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.env["ASAN_OPTIONS"] = "detect_leaks=0"  # that needs descriptors, and no tracer
        self.write(FILES)
        self.ttrun("suite", status=1)
        # What the jobs themselves run goes elsewhere, and leaves this run to be approved.
        self.scratch = self.home / "scratch"
        self.scratch.mkdir()

    def need(self, *command):
        if not shutil.which(command[0]) or self.call(*command, status=None).returncode != 0:
            self.skipTest(f"{command[0]} is not installed, or not allowed")

    def attempt(self, job, fault=""):
        """Run JOB afresh after FAULT, a shell's words.  Return it, adding .products."""
        (self.folder / "out").unlink(missing_ok=True)
        self.write({name: FILES[name] for name in job.products if name in FILES})
        env = {"TMPDIR": str(self.scratch)}
        if job in RUNNING:
            env["TEXTTEST_TMP"] = str(self.scratch / "runs")
        done = self.call("sh", "-c", f"exec {fault} {job.command}", status=None, env=env)
        done.products = [self.read(name) if (self.folder / name).exists() else None
                         for name in job.products]
        shutil.rmtree(self.scratch / "runs", ignore_errors=True)
        return done

    def survives(self, job, faults, trouble=(2,)):
        """Check JOB under each of FAULTS, and return how many of them stopped it."""
        healthy = self.attempt(job)
        self.assertEqual(healthy.returncode, job.status, healthy.stderr)
        stopped = 0
        for fault in faults:
            with self.subTest(command=job.command, fault=fault):
                done = self.attempt(job, fault)
                # A loader that is denied one glibc may try another, and then gives up with 1.
                if "not found (required by" in done.stderr:
                    done.returncode = 127
                self.assertIn(done.returncode, (job.status, *trouble), done.stdout + done.stderr)
                if done.returncode == job.status:
                    self.assertTrue(done.products == healthy.products, "a product is not whole")
                    continue
                stopped += 1
                if job in APPROVING:
                    self.assertTrue(done.products in ([OLD], healthy.products), "it is damaged")
        return stopped


class LimitedResources(FaultTest):
    def setUp(self):
        super().setUp()
        self.need("prlimit", "true")

    def test_too_few_descriptors(self):
        for job in JOBS:
            self.survives(job, [f"prlimit --nofile={count}" for count in range(4, 12)])

    def test_too_little_memory(self):
        if IS_SANITIZED:
            self.skipTest("the sanitizer needs all the address space")
        self.write({"new": ROWS * 200})
        faults = [f"prlimit --data={size}000" for size in (600, 800, 1200, 2000, 4000, 12000)]
        stopped = sum(self.survives(job, faults, trouble=(2, UNLOADED)) for job in JOBS)
        self.assertGreater(stopped, 0)

    def test_a_limit_on_the_size_of_files(self):
        for job in JOBS:
            self.survives(job, ["prlimit --fsize=100"], trouble=(2, -signal.SIGXFSZ))


class FailingCalls(FaultTest):
    """strace makes each system call of some kinds fail in turn."""

    STRACE = "strace --follow-forks --detach-on=execve"

    def setUp(self):
        super().setUp()
        self.need(*self.STRACE.split(), "--trace=none", "--inject=sync:error=EIO", "true")

    def faults(self, job, calls, effect, lasting=""):
        """Yield a fault for each time that a process of JOB makes one of CALLS, a regex."""
        log = self.home / "calls"
        self.attempt(job, f"{self.STRACE} -y -o {log} '--trace=/^({calls})$'")
        made = re.findall(r"^(\d+) +(\w+)\((.*)", log.read_text(errors="replace"), re.MULTILINE)
        counts, moments = collections.Counter(), set()
        for process, call, arguments in made:
            counts[process, call] += 1
            if not re.search(r'["<]/(etc|lib|usr/lib|proc|sys)', arguments):
                moments.add((call, counts[process, call]))
        for call, count in sorted(moments):
            yield (f"{self.STRACE} -o {log} --trace={call} "
                   f"--inject={call}:{effect}:when={count}{lasting}")

    def test_a_kill_at_each_step_of_an_approval(self):
        steps = "open.*|write|fchmod|fdatasync|close|rename.*|unlink.*|mkdir.*|exit_group"
        for job in APPROVING:
            self.assertGreater(self.survives(job, self.faults(job, steps, "signal=KILL"),
                                             trouble=(-signal.SIGKILL,)), 5)

    def test_a_disk_that_fills_at_each_write(self):
        for job in JOBS:
            faults = self.faults(job, "writev?|fdatasync|rename.*|mkdir.*", "error=ENOSPC", "+")
            self.assertGreater(self.survives(job, faults), 0, job)

    def test_a_file_or_folder_that_cannot_be_read(self):
        for job in JOBS:
            faults = self.faults(job, "open.*|read|getdents64", "error=EIO")
            self.assertGreater(self.survives(job, faults, trouble=(2, UNLOADED)), 0, job)

    def test_too_few_processes(self):
        for job in RUNNING:
            faults = self.faults(job, "clone3?|v?fork", "error=EAGAIN", "+")
            self.assertGreater(self.survives(job, faults), 0, job)

    def test_work_goes_on_without_threads(self):
        self.write({"old": ROWS * 1700 + OLD, "new": ROWS * 1700 + NEW})
        for job in COMPARING[:2]:
            self.assertEqual(self.survives(job, self.faults(job, "clone3?", "error=EAGAIN", "+")),
                             0)


class FullDisk(FaultTest):
    def setUp(self):
        super().setUp()
        self.need("unshare", "--mount", "mount", "-t", "tmpfs", "none", self.scratch)

    def on_small_disk(self, kilobytes, script):
        """Run SCRIPT while the scratch folder, which takes the runs, is a disk of that size."""
        return self.call("unshare", "--mount", "sh", "-c",
                         f'mount -t tmpfs -o size={kilobytes}k none "$TMPDIR" && {script}',
                         env={"TMPDIR": str(self.scratch), "TEXTTEST_TMP": str(self.scratch)},
                         status=None)

    def test_output_that_was_lost_does_not_pass(self):
        self.write({"suite/config.app": "executable:/bin/sh\nfilename_convention_scheme:standard",
                    "suite/a/stdin.app": "cat /dev/zero >fill 2>&-; echo wrong; echo wrong >&2; :",
                    "suite/a/stdout.app": ""})
        done = self.on_small_disk(64, "ttrun suite")
        self.assertEqual(done.returncode, 2, done.stdout)
        self.assertIn("disk is full", done.stdout)

    def test_output_that_was_cut_off_is_not_approved(self):
        whole = self.attempt(APPROVING[1]).products
        for kilobytes in range(4, 48, 4):
            self.write({"suite/a/stdout.app": OLD})
            done = self.on_small_disk(kilobytes, 'ttrun suite; mount -o remount,size=1m "$TMPDIR";'
                                                 "ttapprove -d suite --all")
            self.assertTrue([self.read("suite/a/stdout.app")] in ([OLD], whole), done.stdout)
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_a_pipe_that_cannot_be_spooled(self):
        self.write({"new": ROWS * 500})
        done = self.on_small_disk(64, "cat new | ttdiff --approve old")
        self.assertEqual(done.returncode, 2)
        self.assertIn("No space left on device", done.stderr)
        self.assertEqual(self.read("old"), OLD)


class ReadOnlyFolder(FaultTest):
    def test_what_needs_to_write_there_is_trouble(self):
        as_plain_user = "setpriv --bounding-set=-dac_override" if os.geteuid() == 0 else ""
        self.need(*as_plain_user.split(), "true")
        for folder in (self.folder, self.folder / "check", self.scratch):
            folder.chmod(0o555)
            self.addCleanup(folder.chmod, 0o755)
        for job in (COMPARING[3], APPROVING[0], *RUNNING[1:]):
            done = self.attempt(job, as_plain_user)
            self.assertEqual(done.returncode, 2, job)
            self.assertIn("Permission denied", done.stdout + done.stderr)
        self.assertEqual(self.read("old"), OLD)


class ClosedStreams(FaultTest):
    def test_a_pipe_that_nobody_reads(self):
        os.mkfifo(self.folder / "pipe")
        for job in RUNNING + APPROVING:
            for way in ("--default-signal=PIPE", "--ignore-signal=PIPE"):
                self.survives(job, [f"3<>pipe >pipe 3<&- env {way}"], trouble=(2, -signal.SIGPIPE))

    def test_a_file_never_takes_the_place_of_a_closed_stream(self):
        for job in RUNNING + APPROVING:
            self.survives(job, ["<&-", ">&-", "2>&-", "<&- >&- 2>&-"])
        self.write(FILES)
        self.call("sh", "-c", "ttdiff old <&-", status=2)
        self.call("sh", "-c", "ttrun --json rows suite <&- >&- 2>&-", status=None)
        self.assertRegex(self.read("rows"), r'\A\{.*"fail".*\}\n\Z')
        self.call("ttapprove", "-d", "suite", "--all")


class ShrinkingFile(ProgramTest):
    def test_it_is_noticed(self):
        for command in ("ttfilter -e ^7 large", "ttdiff large small", "ttdiff -r 1e-6 small large"):
            self.write({"large": ROWS * 500, "small": "x\n"})
            with subprocess.Popen(command.split(), cwd=self.folder, env=self.env,
                                  stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
                child.stdout.read(1)  # it has started, and will wait for the rest to be taken
                os.truncate(self.folder / "large", 100)
                self.assertIn(b"shrank", child.communicate()[1], command)
            self.assertEqual(child.returncode, 2)
