"""What a benchmark of cases/ is given: inputs, a timer and a way to print its row."""

import os
import random
import re
import shutil
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

MAX_RUNS = 200
ENOUGH_SECONDS = 1.0
MAX_PRIVATE_MEGABYTES = 96


class WrongOutput(Exception):
    pass


@dataclass
class Timing:
    name: str
    seconds: float  # the median wall time
    cpu: float  # the median user and system time, children included
    megabytes: float  # peak resident memory, mapped files included
    output: Path

    def read(self):
        return self.output.read_bytes()


def private_kilobytes(pid):
    """RssAnon of the process or of a descendant, whichever is largest."""
    try:
        found = re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
        children = [child for task in Path(f"/proc/{pid}/task").iterdir()
                    for child in (task / "children").read_text().split()]
    except (FileNotFoundError, ProcessLookupError):
        return 0
    return max([int(found[1]) if found else 0, *map(private_kilobytes, children)])


class Bench:
    def __init__(self, name, scratch, args):
        self.name = name
        self.scratch = scratch  # emptied after this benchmark
        self.folder = scratch  # where commands run
        self.seed, self.scale, self.quick = args.seed, args.scale, args.quick
        self.inputs = (args.inputs or scratch).resolve()
        self.random = random.Random(f"{args.seed}/{name}")
        self.env = {**os.environ, "LC_ALL": "C", "TEXTTEST_TMP": str(scratch / "runs")}
        self.env.pop("TEXTTEST_HOME", None)
        self.count = 0

    def workload(self, name, script="workloads"):
        """Write one of the inputs of SCRIPT, and run commands in its folder from now on."""
        self.folder = self.inputs / name
        if not self.folder.exists():
            subprocess.run([Path(__file__).with_name(script), self.inputs,
                            f"--seed={self.seed}", f"--scale={self.scale}", name], check=True)
        return self.folder

    def data_workload(self, name):
        return self.workload(name, "data-workloads")

    def private_megabytes(self, *command, status=0):
        """The peak of the resident pages that no file backs, in COMMAND or any one of its children.

        It is read from /proc every half millisecond.
        """
        peak = 0
        with subprocess.Popen(command, cwd=self.folder, env=self.env, stdout=subprocess.DEVNULL,
                              stderr=subprocess.DEVNULL) as child:
            while child.poll() is None:
                peak = max(peak, private_kilobytes(child.pid))
                time.sleep(0.0005)
        self.check(child.returncode == status, f"{command} exited with {child.returncode}")
        return peak / 1024

    def memory_note(self, *command, status=0):
        """For the row of a passing comparison of data files, which has a limit at any size."""
        used = self.private_megabytes(*command, status=status)
        verdict = "met" if used <= MAX_PRIVATE_MEGABYTES else "MISSED"
        return f"({used:.0f} MB private; target {MAX_PRIVATE_MEGABYTES} MB: {verdict})"

    def once(self, command, output, status, stdin):
        """Return the wall and CPU seconds of one run."""
        with open(output, "wb") as out, open(f"{output}.err", "wb") as errors, \
                open(self.folder / stdin if stdin else os.devnull, "rb") as source:
            start = time.perf_counter()
            with subprocess.Popen(command, cwd=self.folder, env=self.env, stdin=source,
                                  stdout=out, stderr=errors) as child:
                _, ending, usage = os.wait4(child.pid, 0)
                seconds = time.perf_counter() - start
                child.returncode = os.waitstatus_to_exitcode(ending)
        self.check(status in (None, child.returncode),
                   f"{command} exited with {child.returncode}: "
                   f"{Path(f'{output}.err').read_text(errors='replace')[-300:]}")
        return seconds, usage.ru_utime + usage.ru_stime

    def time(self, *command, name=None, status=0, stdin=None, slow=False, before=None):
        """Time COMMAND with its output going to a file; None if it is a peer that is not at hand.

        A first run warms the caches and measures memory; a SLOW peer gets only that one.
        BEFORE is called, untimed, ahead of each run.
        """
        program = shutil.which(command[0], path=self.env["PATH"])
        if not program or (slow and self.quick):
            return None
        name = name or Path(command[0]).name
        command = [program, *map(str, command[1:])]
        self.count += 1
        output = self.scratch / f"output-{self.count}"
        peak = self.scratch / "peak"
        before = before or (lambda: None)
        before()
        first = self.once(["time", "-f", "%M", "-o", peak, *command], output, status, stdin)
        runs = [first] if slow else []
        while not slow and len(runs) < MAX_RUNS and (
                len(runs) < 3 or sum(wall for wall, _ in runs) < ENOUGH_SECONDS):
            before()
            runs.append(self.once(command, output, status, stdin))
        walls, cpus = zip(*runs)
        return Timing(name, statistics.median(walls), statistics.median(cpus),
                      int(peak.read_text().split()[-1]) / 1024, output)

    @staticmethod
    def check(condition, problem):
        if not condition:
            raise WrongOutput(problem)

    def report(self, ours, *peers, target=None, label=None, note=""):
        """Print a row: OURS against the fastest of PEERS, which it should beat TARGET times."""
        peers = sorted((peer for peer in peers if peer), key=lambda peer: peer.seconds)
        row = f"{label or self.name:28} {ours.seconds * 1e3:9.1f} ms {ours.megabytes:5.0f} MB"
        if peers:
            ratio = peers[0].seconds / ours.seconds
            row += f" {ratio:7.2f}x"
            if target:
                row += f" (target {target:.3g}x: {'met' if ratio >= target else 'MISSED'})"
            row += "  " + ", ".join(
                f"{peer.name} {peer.seconds * 1e3:.1f} ms {peer.megabytes:.0f} MB"
                for peer in peers)
        elif target:
            row += "  (no peer was run)"
        print(f"{row}  {note}".rstrip(), flush=True)
