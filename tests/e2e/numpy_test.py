"""NumPy's .npy and .npz files, and what is said of large arrays."""

import struct

from written_files import WrittenFilesTest

KINDS = """
import numpy as np

def arrays(v):
    padded = np.dtype({"names": ["a", "b"], "formats": ["u1", ">f8"], "offsets": [0, 8],
                       "titles": ["first", None], "itemsize": 24})
    return dict(
        flags=[True, v("bool", True, False)],
        words=np.array(["é€𝄞", v("unicode", "ab", "a\\0b")], v("swapped", "<U3", ">U7")),
        bytes=np.array([v("bytes", b"ab", b"ac")]),
        z=np.array([[1j, v("complex", 2 + 1j, 2 + 3j)]], v("swapped", "<c8", ">c8")),
        when=np.array([v("time", 5, 6)], v("unit", "M8[s]", "M8[D]")),
        half=np.array([6e-8, np.inf, v("half", -1.5, -2.5)], "f2"),
        fine=np.array([1 + v("precise", 0, np.finfo("g").eps)], "g"),
        lone=np.float32(v("scalar", 1, 2)),
        none=np.zeros(v("shape", (0, 2), (0, 3))),
        rows=np.array([(1, v("field", 2, 3))], padded),
        deep=np.array([(([[1, 2], [v("nested", 3, 5), 4]],),)], [("at", [("m", "i2", (2, 2))])]),
        **v("extra", {}, {"more": [1]}))

for change in ["plain", "swapped", *CHANGES]:
    np.savez(change, **arrays(lambda name, usual, changed: changed if name == change else usual))

np.save("objects", np.array([{}], object))
np.save("ten", np.arange(10.0))
np.savez_compressed("deflated", x=np.random.default_rng(1).random(100000))
for last in (2, 3):
    with open(f"several{last}.npy", "wb") as out:
        np.save(out, [1])
        np.save(out, [last])
"""

CHANGES = {
    "bool": "flags[1]: standard True, actual False",
    "unicode": "words[1]: standard ab, actual a",
    "bytes": "bytes[0]: standard ab, actual ac",
    "complex": "z[0,1], column imag: standard 1, actual 3 (error 2, limit 0)",
    "time": "when[0]: standard 5, actual 6",
    "unit": "when, unit: standard datetime64[s], actual datetime64[D]",
    "half": "half[2]: standard -1.5, actual -2.5 (error 1, limit 0)",
    "precise": "fine[0]: standard 1, actual 1.000000000000000",
    "scalar": "lone: standard 1, actual 2 (error 1, limit 0)",
    "shape": "none: standard an array of shape (0, 2), actual an array of shape (0, 3)",
    "field": "rows, row 1, column b: standard 2, actual 3 (error 1, limit 0)",
    "nested": "deep, row 1, column at m[1][0]: standard 3, actual 5 (error 2, limit 0)",
    "extra": "more: only in the actual: an array of shape (1)",
}


def npy(header, data=b""):
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header.encode() + data


class Kinds(WrittenFilesTest):
    script = f"CHANGES = {list(CHANGES)}\n{KINDS}"

    def test_every_change_is_found_and_named(self):
        for name, expected in CHANGES.items():
            with self.subTest(name):
                found = self.differences("plain.npz", f"{name}.npz")
                self.assertEqual([line[:len(expected)] for line in found], [expected])

    def test_byte_order_and_the_width_of_strings_do_not_count(self):
        self.call("ttdiff", "plain.npz", "swapped.npz")

    def test_arrays_that_were_saved_one_after_another_all_count(self):
        self.assertEqual(self.differences("several2.npy", "several3.npy"),
                         ["array #2[0]: standard 2, actual 3 (error 1, limit 0)"])

    def test_a_bad_npy_file_is_refused(self):
        ten = (self.files / "ten.npy").read_bytes()
        header = "{'descr': %s, 'fortran_order': False, 'shape': %s}"
        for content, cause in (
                ((self.files / "objects.npy").read_bytes(),
                 "it holds pickled Python objects, which are never loaded"),
                (ten[:-1], "it is cut short"), (ten[:40], "it is cut short"),
                (npy(header % ("'<f8'", f"({2**61}, 8)")), "it is cut short"),
                (npy(header % ("'|V0'", f"({2**60},)")), "it is cut short"),
                (npy(header % ("'<q8'", "()")), "the datatype '<q8' is not supported"),
                (npy(header % ("'<f8'", "(-1,)")), "the header is malformed"),
                (npy(header % ("open('x')", "()")), "the header is malformed"),
                (npy("[" * 60000), "the header is malformed"),
                (ten[:6] + b"\4" + ten[7:], "only versions 1.0 to 3.0 are supported")):
            self.write({"bad": content})
            self.assert_refused("npy", "bad", f"bad: the file cannot be read as NumPy: {cause}")
        self.write({"bad": ten + b"x"})
        self.assert_refused("npy", "bad", "bad: what follows an array cannot be read as NumPy: "
                            "it does not start as a .npy file does")

    def test_a_bad_npz_file_is_refused(self):
        stored, deflated = ((self.files / name).read_bytes()
                            for name in ("plain.npz", "deflated.npz"))
        flags = stored.index(b"\n\1\1") + 1
        self.write({"cut": stored[:-30], "stored": stored[:flags] + b"\0" + stored[flags + 1:],
                    "deflated": deflated[:500000] + b"damage" + deflated[500006:]})
        self.assert_refused("npz", "cut", "cut: the file cannot be read as NumPy: "
                            "it is no ZIP file, or is cut short")
        self.assert_refused("npz", "stored", "stored: flags: the member is damaged")
        self.assert_refused("npz", "deflated", "deflated[x]: the member is damaged")


class LargeArrays(WrittenFilesTest):
    script = """
import numpy as np

x = np.ones((600, 500))
x[599, 499] = 1000
moved = x.copy()
moved[100:400] += 0.25
moved[350, 7] = 3
rows = np.zeros(100000, "i4,f8")
files = dict(standard=x, moved=moved, flipped=-x, rows=rows, fewer=rows[:60000],
             z=[1 + 2j], negated=[-1 - 2j], conjugate=[1 - 2j])
for name, values in files.items():
    np.savez_compressed(name, x=values)
    np.save(name, values)
"""

    def test_the_count_and_the_worst_are_given(self):
        for suffix, name in (("npy", "array"), ("npz", "x")):
            done = self.call("ttdiff", "-a", "0.1", f"standard.{suffix}", f"moved.{suffix}",
                             status=1)
            self.assertEqual(done.stdout.count("standard 1, "), 2)
            self.assertIn(f"{name}[350,7]: standard 1, actual 3 (error 2, limit 0.1)\n"
                          "and 149999 more, 150000 in all", done.stdout)
            self.assertIn(f"{name}: 150000 of 300000 values differ\n", done.stderr)

    def test_the_scale_and_the_sign_are_those_of_the_whole_array(self):
        for suffix in ("npy", "npz"):
            standard, moved, flipped = (f"{name}.{suffix}"
                                        for name in ("standard", "moved", "flipped"))
            self.call("ttdiff", "--scaled", "0.002", standard, moved)
            self.call("ttdiff", "--scaled", "0.0019", standard, moved, status=1)
            self.call("ttdiff", "-t", "{ANYSIGN}", standard, flipped)
            self.call("ttdiff", "-t", "{ANYSIGN}", moved, flipped, status=1)

    def test_the_parts_of_a_complex_number_change_sign_together(self):
        self.call("ttdiff", "-t", "{ANYSIGN}", "z.npy", "negated.npy")
        self.call("ttdiff", "-t", "{ANYSIGN}", "z.npy", "conjugate.npy", status=1)

    def test_the_rows_that_one_table_lacks_are_counted(self):
        for suffix, name in (("npy", "array"), ("npz", "x")):
            found = self.differences(f"rows.{suffix}", f"fewer.{suffix}")
            self.assertEqual(found[0], f"{name}, row 60001: only in the standard: 0, 0")
            self.assertEqual(found[-1], "and 39900 more, 40000 in all")
