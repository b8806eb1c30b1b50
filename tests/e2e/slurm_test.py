"""--engine slurm, on a real cluster: the tests of cluster.py, each class on one of its own."""

import os
import shutil
import subprocess
import sys
import unittest

from harness import BIN, SOURCE

HAS_SLURM = shutil.which("slurmctld", path=f"{os.environ['PATH']}:/usr/sbin")


@unittest.skipIf("TTKIT_WITHOUT_SLURM" in os.environ, "TTKIT_WITHOUT_SLURM is set")
@unittest.skipUnless(HAS_SLURM and os.geteuid() == 0, "needs root, slurm-wlm, munge and iproute2")
class SlurmTest(unittest.TestCase):
    def on_cluster(self, name, settings=""):
        tests = SOURCE / "tests"
        done = subprocess.run(
            [tests / "slurm-local", sys.executable, tests / "e2e/run", tests / "e2e/cluster.py",
             name],
            env={**os.environ, "TTKIT_BIN": str(BIN), "SLURM_LOCAL_CONF": settings},
            capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_ordinary_runs(self):
        self.on_cluster("OrdinaryTest")

    def test_faults(self):
        self.on_cluster("FaultTest", "MessageTimeout=2")

    def test_partitions(self):
        self.on_cluster("PartitionTest", "PartitionName=pair Nodes=n[1-2] Default=YES\n"
                                         "PartitionName=brief Nodes=n3 MaxTime=5")

    def test_small_arrays(self):
        self.on_cluster("SmallArrayTest", "MaxArraySize=2")
