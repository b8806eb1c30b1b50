"""Running on a local Slurm cluster, which needs root."""

import os
from pathlib import Path

CLUSTER = Path(__file__).resolve().parents[2] / "slurm-local"


def bench_slurm(bench):
    if bench.quick or os.geteuid() != 0 or not os.path.exists("/usr/sbin/slurmctld"):
        return
    (bench.scratch / "ttkit.ini").write_text("[workflow]\nfiles = *.yml\n")
    (bench.scratch / "sleep.yml").write_text(
        f"applications:\n- test_name: sleep\n  command: sleep 2\n  matrix: {{n: {[*range(60)]}}}\n")

    def on(slots):
        timing = bench.time(CLUSTER, "time", "-f", "%e", "-o", "seconds", "ttrun", "--engine",
                            "slurm", "--jobs", slots, name=f"{slots} slot", slow=True)
        bench.check(b"60 passed" in timing.read(), "not every test passed")
        timing.seconds = float((bench.scratch / "seconds").read_text())  # less the cluster's start
        return timing

    bench.report(on(6), on(1), target=4, label="slurm, 60 tests on 6 slots")
