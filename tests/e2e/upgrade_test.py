"""What the first release wrote still opens whole, and can be approved."""

import re
import shutil
import time

from harness import SOURCE, ProgramTest

FIXTURE = SOURCE / "tests/e2e/first_release"
TOKEN = "made-up-token-4711"


class FirstRelease(ProgramTest):
    def setUp(self):
        super().setUp()
        for part, target in (("suite", self.folder), ("runs", self.home / "runs")):
            for source in filter(lambda path: path.is_file(), (FIXTURE / part).rglob("*")):
                copy = target / source.relative_to(FIXTURE / part)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, copy)
        self.runs = sorted((self.home / "runs").iterdir())
        # The runs must be later than this machine's programs, and earlier than the test's own runs.
        for age, run in zip((20, 10), self.runs):
            record = run / "ttkit-record.jsonl"
            text = record.read_text().replace("@ROOT@", str(self.folder))
            record.write_text(re.sub(r'"started":[\d.]+', f'"started":{time.time() - age}', text))

    def test_the_history_gives_the_latest_failures(self):
        self.assertEqual(self.call("ttrun", "--failed", "--list").stdout.split(),
                         ["app:changed", "app:new", "app:crashed", "table"])

    def test_a_run_is_reported_whole(self):
        self.assertEqual(self.ttrun("--merge", self.runs[0], status=1).results,
                         {"app:changed": "fail", "app:mended": "fail", "app:new": "fail",
                          "app:crashed": "fail", "app:versioned": "pass", "table": "fail"})

    def test_its_changes_are_approved_but_for_the_crash_and_the_secret(self):
        done = self.call("ttapprove", "--all", status=2)
        self.assertEqual(done.stdout, "edited changed/stdout.app\ncreated new/stdout.app\n"
                         "stored the whole output in tables/ref.csv\napproved 3 files\n")
        self.assertIn("app:crashed: not approved: its program crashed", done.stderr)
        self.assertEqual([self.read(f"{name}/stdout.app") for name in ("changed", "mended")],
                         ["pid 1\nlogin <token> 2.5\nend 1.000\n", "right\n"])
        results = self.ttrun(status=1, env={"API_TOKEN": TOKEN}).results
        self.assertEqual([name for name in results if results[name] != "pass"], ["app:crashed"])

    def test_it_is_judged_again_under_todays_tolerance(self):
        self.write({"config.app": self.read("config.app").replace("0.01", "2")})
        self.assertEqual(self.call("ttapprove", "app:changed").stdout, "nothing to approve\n")
