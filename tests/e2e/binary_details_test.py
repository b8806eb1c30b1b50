"""Corners of FITS and HDF5: scaling, keywords, tags, and files that are damaged or too large."""

import gzip
import struct
import zipfile

from harness import ProgramTest
from written_files import WrittenFilesTest, skip_unless_read


def hdu(cards, data=b""):
    text = "".join((f"{key:8}= {value}" if "'" in str(value) else f"{key:8}= {value:>20}").ljust(80)
                   for key, value in cards) + "END".ljust(80)
    return text.encode() + b" " * (-len(text) % 2880) + data + b"\0" * (-len(data) % 2880)


def primary(*cards):
    return hdu([("SIMPLE", "T"), ("BITPIX", 8), ("NAXIS", 0), ("EXTEND", "T"), *cards])


def table(form, data, *cards, heap=b""):
    return hdu([("XTENSION", "'BINTABLE'"), ("BITPIX", 8), ("NAXIS", 2), ("NAXIS1", len(data)),
                ("NAXIS2", 1), ("PCOUNT", len(heap)), ("GCOUNT", 1), ("TFIELDS", 1),
                ("TFORM1", f"'{form}'"), *cards], data + heap)


class Fits(ProgramTest):
    @classmethod
    def setUpClass(cls):
        skip_unless_read("fits")

    def differences(self, standard, actual, status=1):
        self.write({"a.Zband": standard, "b": actual})
        done = self.call("ttdiff", "--format", "fits", "a.Zband", "b", status=status)
        return [line.split(" (error")[0] for line in done.stdout.splitlines()[2:]]

    def test_an_offset_does_not_swallow_the_digits_of_a_float(self):
        date = 2450000.0
        for place, make in (
                ("HDU 1, row 1, column 1", lambda data: primary() + table("E", data,
                                                                          ("TZERO1", date))),
                ("HDU 1, row 1, column 1[0]", lambda data: primary() + table("C", data + bytes(4),
                                                                             ("TZERO1", date))),
                ("PRIMARY[0]", lambda data: hdu([("SIMPLE", "T"), ("BITPIX", -32), ("NAXIS", 1),
                                                 ("NAXIS1", 1), ("BZERO", date)], data))):
            self.assertEqual(self.differences(*(make(struct.pack(">f", value))
                                                for value in (0.03125, 0.0625))),
                             [f"{place}: standard 2450000.03125, actual 2450000.0625"])

    def test_a_keyword_counts_unless_it_lays_out_this_hdu(self):
        for key in ("END1", "BZERO1", "BLANK2", "NAXIS3", "TZERO1", "TFIELDS"):
            self.assertEqual(self.differences(primary((key, 1)), primary((key, 2))),
                             [f"PRIMARY, header {key}: standard 1, actual 2"])
        for key in ("BZERO", "TZERO2", "TNULL"):
            self.assertEqual(self.differences(*(primary() + table("J", bytes(4), (key, value))
                                                for value in (1, 2))),
                             [f"HDU 1, header {key}: standard 1, actual 2"])

    def test_a_wide_string_counts_to_its_end(self):
        first, second = (primary() + table("40000A", b"x" * 39999 + end) for end in (b"a", b"b"))
        self.assertEqual(self.differences(first, first, status=0), [])
        self.assertEqual(len(self.differences(first, second)), 1)

    def test_a_compressed_image_may_have_its_cards_in_any_order(self):
        image = [("TTYPE1", "'COMPRESSED_DATA'"), ("ZIMAGE", "T"), ("ZTENSION", "'IMAGE'"),
                 ("ZBITPIX", 16), ("ZNAXIS", 1), ("ZNAXIS1", 3), ("ZPCOUNT", 0), ("ZGCOUNT", 1),
                 ("ZTILE1", 3), ("ZCMPTYPE", "'GZIP_1'")]

        def compressed(cards, last):
            tile = gzip.compress(struct.pack(">3h", 1, 2, last))
            return primary() + table("1PB", struct.pack(">2i", len(tile), 0), *cards, heap=tile)
        scaling = [("BSCALE", 1), ("BZERO", 32768)]
        self.assertEqual(self.differences(compressed(image + scaling, 3),
                                          compressed(scaling + image, 4)),
                         ["HDU 1[2]: standard 32771, actual 32772"])

    def test_every_gzip_member_is_read_whatever_the_path(self):
        self.assertEqual(self.differences(*(
            gzip.compress(primary()) + gzip.compress(table("J", struct.pack(">i", value)))
            for value in (1, 2))), ["HDU 1, row 1, column 1: standard 1, actual 2"])

    def test_a_file_that_only_cfitsio_would_unpack_is_refused(self):
        with zipfile.ZipFile(self.folder / "a", "w", zipfile.ZIP_DEFLATED) as packed:
            packed.writestr("a.fits", primary())
        self.assertEqual(self.call("ttdiff", "--format", "fits", "a", "a", status=2).stderr,
                         "ttdiff: a: cannot be read as FITS: it does not start with a header\n")


class Hdf5(WrittenFilesTest):
    modules, helper_job = "h5py", "hdf5"
    script = """
import numpy as np

for name, unit, factor in (("a", "s", 0.001), ("b", "D", 0.0019)):
    time = np.array([5], f"M8[{unit}]")
    with h5py.File(f"tag {name}", "w") as f:
        f["t"] = f.attrs["t"] = time.astype(h5py.opaque_dtype(time.dtype))
    with h5py.File(f"packed {name}", "w") as f:
        f["t"] = np.array([30000], "i2")
        f["t"].attrs["scale_factor"] = factor
    with h5py.File(f"sparse {name}", "w") as f:
        x = f.create_dataset("x", (400, 400), "f8", chunks=(64, 64), compression=1,
                             fillvalue=factor)
        x[:, :399] = 1
        f.create_dataset("never", (5000,), "f8", fillvalue=1)
        f.create_dataset("hole", (90000,), "f8", chunks=(1000,))[89999] = factor
    with h5py.File(f"words {name}", "w") as f:
        f["rows"] = np.array([(n, unit if n == 29000 else "x") for n in range(30000)], "i4,S3")
        f["words"] = [unit if n == 29000 else "x" for n in range(30000)]

with h5py.File("huge", "w") as f:
    f.create_dataset("x", (10**6, 10**6), "f8", chunks=(100, 100))

with h5py.File("damaged", "w") as f:
    x = f.create_dataset("x", data=np.arange(20000.0), chunks=(5000,), compression=1)
    offset = x.id.get_chunk_info(2).byte_offset
with open("damaged", "r+b") as f:
    f.seek(offset + 100)
    f.write(b"damage")
"""

    def test_the_tag_of_an_opaque_type_counts(self):
        self.assertEqual(self.differences("tag a", "tag b"), [
            '/, attribute t[0]: standard "0500000000000000 NUMPY:\\u003cM8[s]", '
            'actual "0500000000000000 NUMPY:\\u003cM8[D]"',
            "/t, unit: standard NUMPY:<M8[s], actual NUMPY:<M8[D]"])

    def test_the_tolerance_is_that_of_the_unpacked_values(self):
        self.assertEqual(self.differences("--abs", "0.001", "packed a", "packed b"),
                         ["/t[0]: standard 30, actual 57 (error 27, limit 0.001)"])

    def test_what_was_never_written_has_the_fill_value(self):
        done = self.call("ttdiff", "sparse a", "sparse b", status=1)
        self.assertIn("/hole[89999]: standard 0.001, actual 0.0019", done.stdout)
        self.assertIn("/x: 400 of 160000 values differ", done.stderr)

    def test_strings_and_records_are_read_in_pieces_too(self):
        self.assertEqual(self.differences("words a", "words b"),
                         ["/rows, row 29001, column f1: standard s, actual D",
                          "/words[29000]: standard s, actual D"])

    def test_a_small_file_that_claims_terabytes_is_refused(self):
        self.assert_refused("hdf5", "huge", "huge: /x: the values would exceed the limit of 16 GiB "
                            "plus 2000 times the file's size")

    def test_a_damaged_chunk_is_refused(self):
        self.assert_refused("hdf5", "damaged", "damaged[/x]: a chunk of the values is damaged")
