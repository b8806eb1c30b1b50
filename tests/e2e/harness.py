"""What the end-to-end tests share: a scratch folder, and the built programs run in it."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("TTKIT_BIN", SOURCE / "build")).resolve()
SECONDS_PER_COMMAND = 120


def raw(text):
    """Return TEXT as bytes, where U+DC80 to U+DCFF stand for bytes that are not UTF-8."""
    return text if isinstance(text, bytes) else text.encode("utf-8", "surrogateescape")


class ProgramTest(unittest.TestCase):
    """Each test works in self.folder, with a home and a run history of its own beside it."""

    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.home = Path(scratch.name).resolve()
        self.folder = self.home / "work"
        self.folder.mkdir()
        inherited = {name: value for name, value in os.environ.items()
                     if name.endswith("SAN_OPTIONS") or name in ("TTKIT_PORTABLE", "SLURM_CONF")}
        self.env = {"PATH": f"{BIN}:{os.environ['PATH']}", "HOME": str(self.home),
                    "TEXTTEST_TMP": str(self.home / "runs"), "LANG": "C.UTF-8", **inherited}

    def write(self, files):
        """Write {name: content}. What starts with #! becomes executable."""
        for name, content in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(raw(content))
            if raw(content).startswith(b"#!"):
                path.chmod(0o755)

    def read(self, name):
        return (self.folder / name).read_bytes().decode("utf-8", "surrogateescape")

    def file_contents(self):
        """Return the bytes of every file in the folder, by its path."""
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def call(self, *command, status=0, stdin="", cwd=".", env=None):
        """Run COMMAND, check its exit status unless STATUS is None, and return it with its text."""
        done = subprocess.run([str(word) for word in command], cwd=self.folder / cwd,
                              env={**self.env, **(env or {})}, input=raw(stdin),
                              capture_output=True, timeout=SECONDS_PER_COMMAND, check=False)
        done.stdout = done.stdout.decode("utf-8", "surrogateescape")
        done.stderr = done.stderr.decode("utf-8", "surrogateescape")
        if status is not None:
            self.assertEqual(done.returncode, status, f"{command}\n{done.stdout}{done.stderr}")
        return done

    def list_ids(self, *arguments, **options):
        return self.call("ttrun", "--list", *arguments, **options).stdout.splitlines()

    def ttrun(self, *arguments, **options):
        """Call ttrun, adding .rows (each id's JSON object) and .results (each id's result)."""
        report = self.home / "results.jsonl"
        report.unlink(missing_ok=True)
        done = self.call("ttrun", "--json", report, *arguments, **options)
        rows = map(json.loads, report.read_text().splitlines()) if report.exists() else []
        done.rows = {row["id"]: row for row in rows}
        done.results = {name: row["result"] for name, row in done.rows.items()}
        return done
