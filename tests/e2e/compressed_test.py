"""Compressed files are compared as what they hold, in every program and test format."""

import bz2
import gzip
import lzma
import subprocess

from harness import ProgramTest
from three_formats import CheckPair, PairTest, PlainPair, TextTestPair, WorkflowPair, table


def zstd(data, *options):
    return subprocess.run(["zstd", "-qc", *options], input=data, capture_output=True,
                          check=True).stdout


KINDS = {"gz": (gzip.compress, gzip.decompress), "xz": (lzma.compress, lzma.decompress),
         "bz2": (bz2.compress, bz2.decompress), "zst": (zstd, lambda data: zstd(data, "-d"))}
TEXT = b"step 1\nenergy 1.000\n"
DAMAGED = "is cut short or damaged"


def long_text(noise=0, lines=60000):
    """More than is unpacked at once."""
    return b"".join(b"row %d %.9f\n" % (i, i * 7919 % 10007 / 7 + noise) for i in range(lines))


class Files(ProgramTest):
    def test_either_side_may_be_compressed_in_any_way_and_in_several_streams(self):
        self.write({"plain": TEXT, "other": TEXT.replace(b"1.000", b"1.001")})
        for suffix, (pack, _) in KINDS.items():
            self.write({f"a.{suffix}": pack(TEXT[:9]) + pack(b"") + pack(TEXT[9:])})
            self.call("ttdiff", f"a.{suffix}", "plain")
            self.call("ttdiff", "a.gz", f"a.{suffix}")
            self.call("ttdiff", "-a", "0.01", "other", f"a.{suffix}")
            done = self.call("ttdiff", f"a.{suffix}", "other", status=1)
            self.assertIn("-energy 1.000\n+energy 1.001\n", done.stdout)
            self.call("ttdiff", "plain", stdin=pack(TEXT))
            for done in (self.call("ttfilter", "-e", "step", f"a.{suffix}"),
                         self.call("ttfilter", "-e", "step", stdin=pack(TEXT))):
                self.assertEqual(done.stdout, "energy 1.000\n")

    def test_a_bad_file_is_trouble_even_beside_itself(self):
        for suffix, (pack, _) in KINDS.items():
            whole = pack(TEXT)
            name = f"d/a.{suffix}"
            for content, cause in (
                    (b"", DAMAGED), (whole[:2], DAMAGED), (whole[:-1], DAMAGED),
                    (whole + whole[:15], DAMAGED),
                    (whole[:-6] + bytes([whole[-6] ^ 16]) + whole[-5:], DAMAGED),
                    (whole + b"more", "has more data after the end of a compressed stream"),
                    (pack(whole), "is compressed twice; unpack it once")):
                with self.subTest(suffix=suffix, content=content):
                    self.write({name: content})
                    self.assertEqual(self.call("ttdiff", name, name, status=2).stderr,
                                     f"ttdiff: {name}: {cause}\n")
                    self.assertIn(cause, self.call("ttfilter", name, status=2).stderr)
                    done = self.call("ttdiff", "d", "d", status=2)
                    self.assertIn(cause, done.stdout + done.stderr)
            (self.folder / name).unlink()

    def test_a_small_file_that_holds_many_gigabytes_is_refused(self):
        self.write({"a.zst": zstd(b"0\n" * 2**25) * 1024})
        self.assertEqual(self.call("ttdiff", "a.zst", "a.zst", status=2).stderr,
                         "ttdiff: a.zst: unpacks to more than 256 MB and 1000 times its size, "
                         "which is the limit; unpack it yourself if it is meant to\n")

    def test_a_text_that_starts_like_bzip2_is_a_text(self):
        self.write({"a": "BZh9 1.0\n", "b": "BZh9 1.1\n"})
        self.call("ttdiff", "-a", "0.2", "a", "b")

    def test_tables_and_trees(self):
        self.write({"s/t.csv.gz": gzip.compress(b"k,x\na,1.0\nb,2\n"),
                    "a/t.csv": "k,x\nb,2\na,1.00\n",
                    "s/t.json.xz": lzma.compress(b'{"a": 1, "b": 2}'),
                    "a/t.json.gz": gzip.compress(b'{"b":2,"a":1}')})
        self.call("ttdiff", "--format", "json", "s/t.json.xz", "a/t.json.gz")
        self.call("ttdiff", "--key", "k", "s", "a")
        self.assertIn("t.csv", self.call("ttdiff", "s", "a", status=1).stdout)
        self.assertIn("with --format json",
                      self.call("ttdiff", "s/t.json.xz", "a/t.json.gz", status=1).stderr)

    def test_in_a_folder_a_partner_of_the_same_name_comes_first(self):
        self.write({"s/x": "1\n", "s/x.gz": gzip.compress(b"1\n"), "a/x": "1\n"})
        self.assertRegex(self.call("ttdiff", "s", "a", status=1).stdout,
                         r"x\.gz.*only in the standard")


class LongFiles(ProgramTest):
    def test_pieces_give_the_result_of_the_plain_files(self):
        text = b"\xef\xbb\xbfname n x\n" + long_text() + b"f(x) end\n"
        actuals = [text, text.replace(long_text(), long_text(1e-8)), text[:-1], text + b"more\n",
                   text.replace(b"row 59000 ", b"row 59000 9"), text.replace(b"\n", b"\r\n")]
        settings = [[], ["-a", "1e-7"], ["-e", "^name", "-r", "1e-6"], ["-e", "row 58990{->}end"],
                    ["--keep", "row{MATCH -1}"], ["--keep", "absent"], ["-e", "f(x)"],
                    ["-u", "row 5", "-e", "name"], ["-t", "{COLUMN x}{ABS 1e-7}"],
                    ["-t", "{COLUMN y}{ABS 1}"], ["-t", "absent{ABS 1}"], ["--scaled", "1e-9"]]
        self.write({"p/s": text, "z/s": gzip.compress(text, 1)})
        for number, actual in enumerate(actuals):
            self.write({"p/a": actual, "z/a": zstd(actual) if number % 2 else actual})
            for options in settings:
                with self.subTest(number=number, options=options):
                    plain = self.call("ttdiff", "-q", *options, "s", "a", cwd="p", status=None)
                    done = self.call("ttdiff", "-q", *options, "s", "a", cwd="z",
                                     status=plain.returncode)
                    self.assertEqual((done.stdout, done.stderr), (plain.stdout, plain.stderr))

    def test_damage_at_the_very_end_is_found(self):
        whole = gzip.compress(long_text(), 1)
        self.write({"good.gz": whole, "d/bad.gz": whole[:-8] + b"1234" + whole[-4:]})
        for env in {}, {"TTKIT_PORTABLE": "1"}:
            for sides in ["good.gz", "d/bad.gz"], ["d/bad.gz", "good.gz"], ["d", "d"]:
                done = self.call("ttdiff", "-e", "row 9{->}row 10", *sides, status=2, env=env)
                self.assertIn(f"bad.gz: {DAMAGED}", done.stdout + done.stderr)


class Approval(ProgramTest):
    def test_the_standard_keeps_its_compression_and_its_other_lines(self):
        self.write({"new": gzip.compress(b"step 2\nenergy 2.000\n")})
        for suffix, (pack, unpack) in KINDS.items():
            self.write({"std": pack(TEXT)})
            self.call("ttdiff", "-e", "step", "--approve", "std", "new")
            self.assertEqual(unpack((self.folder / "std").read_bytes()), b"step 1\nenergy 2.000\n")
            self.call("ttdiff", "--approve", f"made.{suffix}", stdin=TEXT)
            self.assertEqual(unpack((self.folder / f"made.{suffix}").read_bytes()), TEXT)
        self.assertEqual((self.folder / "made.gz").read_bytes()[3:8], bytes(5))
        self.call("ttdiff", "--approve", "made.txt", "new")
        self.assertEqual(self.read("made.txt"), "step 2\nenergy 2.000\n")

    def test_a_damaged_output_is_not_approved_and_a_damaged_standard_can_be_replaced(self):
        whole = gzip.compress(TEXT)
        self.write({"good.gz": whole, "cut.gz": whole[:-3]})
        self.call("ttdiff", "--approve", "--whole", "good.gz", "cut.gz", status=2)
        self.call("ttdiff", "--approve", "--whole", "good.gz", "good.gz")
        self.assertEqual((self.folder / "good.gz").read_bytes(), whole)
        self.call("ttdiff", "--approve", "--whole", "cut.gz", "good.gz")
        self.assertEqual(gzip.decompress((self.folder / "cut.gz").read_bytes()), TEXT)


class EveryFormat:
    def setUp(self):
        super().setUp()
        self.make_pair(1.001, 2.0)
        self.packed = {name: self.folder / f"{self.standards[name]}.gz" for name in "ab"}
        for name, path in self.packed.items():
            path.write_bytes(gzip.compress(table(1.0).encode()))
            (self.folder / self.standards[name]).unlink()

    def held(self, name):
        self.assertFalse((self.folder / self.standards[name]).exists())
        return gzip.decompress(self.packed[name].read_bytes()).decode()

    def test_a_compressed_standard_serves_and_is_approved_and_restored(self):
        before = self.packed["b"].read_bytes()
        self.assertEqual(self.ttrun(status=1).results,
                         {self.ids["a"]: "pass", self.ids["b"]: "fail"})
        self.approve("--all")
        self.assertEqual((self.held("a"), self.held("b")), (table(1.0), table(2.0)))
        self.approve("--undo")
        self.assertEqual(self.packed["b"].read_bytes(), before)

    def test_a_patch_keeps_the_compression(self):
        self.ttrun(status=1)
        self.approve("--all", "--patch", "../p.diff")
        self.call("git", "apply", "../p.diff")
        self.assertEqual(self.held("b"), table(2.0))
        self.ttrun()

    def test_the_plain_standard_wins(self):
        self.write({self.standards["b"]: table(2.0)})
        self.ttrun()

    def test_a_cut_standard_never_passes(self):
        self.packed["a"].write_bytes(self.packed["a"].read_bytes()[:-2])
        done = self.ttrun(status=None)
        self.assertNotEqual(done.results[self.ids["a"]], "pass")
        self.assertIn(DAMAGED, done.stdout)

    def test_the_audit_reads_what_the_standards_hold(self):
        packed = self.call("ttrun", "--audit", status=None).stdout
        for name, path in self.packed.items():
            self.write({self.standards[name]: table(1.0)})
            path.unlink()
        self.assertEqual(packed, self.call("ttrun", "--audit", status=None).stdout)


class InTextTest(EveryFormat, TextTestPair, PairTest):
    pass


class InWorkflow(EveryFormat, WorkflowPair, PairTest):
    pass


class InPlain(EveryFormat, PlainPair, PairTest):
    pass


class InCheck(EveryFormat, CheckPair, PairTest):
    pass
