"""A log is searched whole, however it is packed, or the case says why not."""

import bz2
import gzip
import io
import lzma
import tarfile

from workflows import WorkflowTest

CLEAN, BAD = b"start\n", b"start\nERROR disk full\n"
TRAILING = "has more data after the end of a compressed stream"


def tar(members):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return data.getvalue()


class LogTest(WorkflowTest):
    def search(self, logs):
        """Each of LOGS maps a name to the content, the result and its messages."""
        self.write({name: case[0] for name, case in logs.items()})
        rule = {"type": "log", "expected": {"forbidden_pattern": ["error"]}}
        return self.expect([
            ({"command": f"cp {{root}}/{name} .",
              "integration_tests": [{"test_outputs": [{"file": name, "validations": [rule]}]}]},
             *case[1:]) for name, case in logs.items()])

    def test_every_compression_and_every_stream_is_searched(self):
        logs = {}
        for suffix, pack in ("gz", gzip.compress), ("bz2", bz2.compress), ("xz", lzma.compress):
            logs |= {
                f"clean.{suffix}": (pack(CLEAN) + pack(CLEAN), "pass"),
                f"empty.{suffix}": (pack(b""), "pass"),
                f"two.{suffix}": (pack(CLEAN) + pack(BAD), "fail",
                                  f"two.{suffix}:3: 'error' is forbidden"),
                f"cut.{suffix}": (pack(CLEAN * 99)[:-9], "fail",
                                  f"cut.{suffix}: is cut short or damaged")}
        self.search(logs)

    def test_a_wrong_checksum_never_passes(self):
        spoiled = gzip.compress(BAD, compresslevel=0).replace(b"ERROR", b"XRROR")
        self.search({"a.gz": (spoiled, "fail", "a.gz: is cut short or damaged"),
                     "a.tar": (tar({"a.log.gz": spoiled}), "fail",
                               "a.tar: is cut short or damaged"),
                     "long.gz": (gzip.compress(CLEAN * 99999 + BAD), "fail",
                                 "long.gz:100001: 'error' is forbidden")})

    def test_text_after_a_compressed_stream_never_passes(self):
        self.search({
            "a.gz": (gzip.compress(CLEAN) + BAD, "fail", f"a.gz: {TRAILING}"),
            "a.bz2": (bz2.compress(CLEAN) + BAD, "fail", f"a.bz2: {TRAILING}"),
            "a.xz": (lzma.compress(CLEAN) + BAD, "fail", f"a.xz: {TRAILING}"),
            "padded.gz": (gzip.compress(CLEAN) + bytes(900), "pass"),
            "a.tar": (tar({"a.log.gz": gzip.compress(CLEAN) + BAD}), "fail", f"a.tar: {TRAILING}"),
            "b.tar": (tar({"a.log": CLEAN}) + BAD, "fail", "b.tar: is cut short or damaged"),
            "b.tgz": (gzip.compress(tar({"a.log": CLEAN})) + BAD, "fail", f"b.tgz: {TRAILING}")})

    def test_every_log_of_a_tar_file_is_searched(self):
        members = {"b.log": BAD, "B.LOG": BAD, "d/b.log.1.xz": lzma.compress(BAD), "job.err": BAD}
        clean = {"a.log.gz": gzip.compress(CLEAN), "empty.log": b""}
        done = self.search({
            "other.tar": (tar({**clean, "setup.yml": BAD}), "pass"),
            **{f"{number}.tar": (tar({**clean, name: content}), "fail",
                                 f"{number}.tar/{name}:2: 'error' is forbidden")
               for number, (name, content) in enumerate(members.items())},
            "joined.tar": (tar(clean) + tar({"b.log": BAD}), "fail",
                           "joined.tar/b.log:2: 'error' is forbidden"),
            "nested.tar": (tar({**clean, "in.tgz": gzip.compress(tar({"b.log": BAD}))}), "fail",
                           "nested.tar/in.tgz/b.log:2: 'error' is forbidden")})
        self.assertEqual([finding["message"] for finding in done.rows["t0"]["findings"]],
                         ["other.tar: not searched, since they are not named as logs: setup.yml"])
