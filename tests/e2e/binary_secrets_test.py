"""A mask would damage a binary output, so one that holds a secret is not approved."""

import gzip
import io
import tarfile

from harness import ProgramTest

TOKEN = "made-up-token-4711"


def archive(text):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as tar:
        member = tarfile.TarInfo("log")
        member.size = len(text)
        tar.addfile(member, io.BytesIO(text.encode()))
    return out.getvalue()


class BinarySecrets(ProgramTest):
    def make_suite(self, output, rule="$API_TOKEN{REPLACE <token>}"):
        self.env["API_TOKEN"] = TOKEN
        self.write({"config.app": "executable:/bin/cat\n[run_dependent_text]\n"
                                  f"output:{rule}\n",
                    "testsuite.app": "a\n", "a/options.app": str(self.home / "made"),
                    "a/errors.app": "", "a/output.app": "old\n", "../made": output})

    def test_it_is_refused_and_kept_without_the_secret(self):
        for output, unpack in ((archive(f"login {TOKEN}\n"), bytes),
                               (archive(f"login {TOKEN}\n" + "line\n" * 500), bytes),
                               (gzip.compress(archive(TOKEN)), gzip.decompress)):
            self.make_suite(output)
            done = self.ttrun(status=1)
            self.assertNotIn(TOKEN, done.stdout)
            kept = max(self.home.rglob("a/output.app"), key=lambda path: path.stat().st_mtime_ns)
            self.assertEqual(unpack(kept.read_bytes()),
                             unpack(output).replace(TOKEN.encode(), b"*" * len(TOKEN)))
            for command in (["ttapprove", "--all"],
                            ["ttdiff", "--config", "config.app", "--stem", "output", "--approve",
                             "a/output.app", "../made"]):
                done = self.call(*command, status=2)
                self.assertIn("holds the value of $API_TOKEN", done.stdout + done.stderr)
                self.assertEqual(self.read("a/output.app"), "old\n")

    def test_one_without_a_secret_is_stored_byte_for_byte(self):
        output = archive("login none\r\n")
        self.make_suite(output, rule="(none|$API_TOKEN){REPLACE <token>}")
        self.ttrun(status=1)
        self.call("ttapprove", "--all")
        self.assertEqual((self.folder / "a/output.app").read_bytes(), output)
        self.ttrun()
