"""Suites whose tests are shell scripts, for testing the runner itself."""

import subprocess
import time
from pathlib import Path

from harness import ProgramTest


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


class ScriptSuiteTest(ProgramTest):
    """A script finds in $NOTES a folder that it shares with the test."""

    def setUp(self):
        super().setUp()
        self.notes = self.home / "notes"
        self.notes.mkdir()
        self.env["NOTES"] = str(self.notes)

    def suite(self, scripts, config="", folder="."):
        """Write a TextTest suite in which each of {name: script} is expected to print "ok"."""
        files = {"config.app": "executable:/bin/sh\nfilename_convention_scheme:standard\n"
                               f"copy_test_path:script\n{config}",
                 "options.app": "script\n", "testsuite.app": "\n".join(scripts)}
        for name, script in scripts.items():
            files.update({f"{name}/script": script, f"{name}/stdout.app": "ok\n",
                          f"{name}/stderr.app": ""})
        self.write({f"{folder}/{name}": text for name, text in files.items()})

    def start(self, *arguments):
        """Start ttrun without waiting for it."""
        child = subprocess.Popen(["ttrun", *map(str, arguments)], cwd=self.folder, env=self.env,
                                 stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                 stderr=subprocess.STDOUT, text=True)
        self.addCleanup(child.communicate)
        self.addCleanup(child.terminate)
        return child

    def wait_until(self, condition, seconds=90):
        deadline = time.monotonic() + seconds
        while not condition():
            self.assertLess(time.monotonic(), deadline, "waited in vain")
            time.sleep(0.02)

    def note(self, name):
        """Wait for a script to write a line to $NOTES/NAME, and return its words."""
        path = self.notes / name
        self.wait_until(lambda: path.exists() and path.read_text().endswith("\n"))
        return path.read_text().split()

    def runs(self):
        return sorted((self.home / "runs").iterdir())
