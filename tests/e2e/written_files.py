"""For tests of binary formats, whose files the real libraries write."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import BIN, ProgramTest

PYTHON = "/usr/bin/python3"


def skip_unless_read(job):
    answer = subprocess.run([BIN / "ttkit-read", job, os.devnull], capture_output=True, check=False)
    if b"built without" in answer.stderr:
        raise unittest.SkipTest(answer.stderr.decode())


class WrittenFilesTest(ProgramTest):
    """Debian's Python runs `script` once, and the commands run in the folder that it fills."""

    script, modules = "", "numpy"
    helper_job = None  # if the format needs a library that the build may lack

    @classmethod
    def setUpClass(cls):
        if cls.helper_job:
            skip_unless_read(cls.helper_job)
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.files = Path(scratch.name)
        lacking = f"try:\n import {cls.modules}\nexcept ImportError:\n raise SystemExit(77)\n"
        status = subprocess.run([PYTHON, "-c", lacking + cls.script], cwd=cls.files,
                                check=False).returncode if os.access(PYTHON, os.X_OK) else 77
        if status == 77:
            raise unittest.SkipTest(f"{PYTHON} lacks {cls.modules}")
        if status != 0:
            raise RuntimeError("the files could not be written")

    def setUp(self):
        super().setUp()
        self.folder = self.files

    def differences(self, *arguments, **options):
        """The lines that ttdiff prints after the two names."""
        return self.call("ttdiff", *arguments, status=1, **options).stdout.splitlines()[2:]

    def assert_refused(self, form, name, message):
        done = self.call("ttdiff", "--format", form, name, name, status=2)
        self.assertEqual(done.stderr, f"ttdiff: {message}\n")
