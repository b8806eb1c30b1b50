"""A file that is cut short or corrupt never passes, even against a copy of itself."""

import gzip

from harness import BIN
from written_files import WrittenFilesTest

SCRIPT = """
import gzip
import numpy as np
from astropy.io import fits

values = np.arange(3000.0)
np.save("v.npy", values)
np.save("pickled.npy", np.array([{}]))
np.savez_compressed("v.npz", values)
fits.PrimaryHDU(values).writeto("v.fits")
for name, last in ("gap", 3), ("other-gap", 4):
    table = fits.BinTableHDU.from_columns([fits.Column("v", "PJ()", array=[[1], [2, last]])])
    table.header["THEAP"] = 4000
    fits.HDUList([fits.PrimaryHDU(), table, fits.ImageHDU(values)]).writeto(name + ".fits")
for name, compression in ("v.h5", "gzip"), ("lzf.h5", "lzf"):
    with h5py.File(name, "w") as f:
        f.create_dataset("v", data=values, compression=compression)
with netCDF4.Dataset("v.nc", "w", format="NETCDF3_CLASSIC") as f:
    f.createDimension("n", len(values))
    f.createVariable("v", "f8", "n")[:] = values
for name, last in ("large", 1), ("near", 1.001):
    with gzip.open(name + ".npy.gz", "wb", 1) as f:
        np.save(f, np.append(np.resize(values, 7_000_000), last))
"""


class DamagedFiles(WrittenFilesTest):
    script, modules, helper_job = SCRIPT, "h5py, netCDF4, astropy", "hdf5"

    def written(self, name):
        return (self.files / name).read_bytes()

    def compare(self, name, content, status, alone=True):
        """The files are enough for a folder to be shared among threads."""
        for side in "ab":
            self.write({f"{side}/{name}": content, **{f"{side}/{i}": "1\n" for i in range(8)}})
        calls = [("a", "b"), ("-t", "{ABS 1}", "a", "b")]
        calls += [(f"a/{name}", f"b/{name}")] if alone else []
        runs = [self.call("ttdiff", *arguments, status=None) for arguments in calls]
        for side in "ab":
            (self.folder / side / name).unlink()
        for done in runs:
            said = done.stdout + done.stderr
            self.assertEqual((done.returncode, name in said), (status, status != 0), said)

    def test_a_cut_binary_file_is_trouble(self):
        for name in "v.npy", "v.npz", "v.h5", "v.nc", "v.fits":
            content = self.written(name)
            with self.subTest(name):
                self.compare(name, content, 0)
                self.compare(name, content[:len(content) // 2], 2)
                self.compare(name + ".gz", gzip.compress(content[:len(content) // 2]), 2)

    def test_a_gap_before_the_heap_of_a_fits_table_is_no_damage(self):
        self.call("ttdiff", "--format", "fits", "gap.fits", "gap.fits")
        self.assertIn("standard 3, actual 4", self.differences("gap.fits", "other-gap.fits")[0])

    def test_a_corrupt_chunk_is_trouble(self):
        content = bytearray(self.written("v.h5"))
        content[-100:-90] = bytes(10)
        self.compare("v.h5", bytes(content), 2)

    def test_a_tree_that_breaks_off_is_trouble(self):
        for name, content in (("v.json", '{"a": [1, 2'), ("v.json", '{"a": tr'),
                              ("v.json", '{"a": {"b": 1}\n'), ("v.jsonl", '{"a": 1}\n{"a": "b'),
                              ("v.xml", "<a>\n<b/>\n"), ("v.xml", "<a><b c='")):
            with self.subTest(content):
                self.compare(name, content, 2, alone=False)

    def test_a_misleading_suffix_and_what_is_not_supported_pass(self):
        for name, content in (("v.json", '{"a": {{ value }}}\n'), ("v.json", '{} // so\n'),
                              ("v.json", ""), ("v.xml", "<p>a<br></p>\n"), ("v.yml", "a: [\n"),
                              ("v.csv", "a,b\n1\n"), ("ride.fit", b"\x0e\x10\0\0.FIT\0\1"),
                              ("v.h5", self.written("lzf.h5")),
                              ("v.npy", self.written("pickled.npy"))):
            with self.subTest(name):
                self.compare(name, content, 0)

    def test_a_cut_output_is_trouble_and_is_not_approved(self):
        self.write({"a.npy": self.written("v.npy"), "b.npy": self.written("v.npy")[:-8]})
        self.assertIn("cut short",
                      self.call("ttdiff", "--approve", "a.npy", "b.npy", status=2).stderr)
        self.assertEqual(self.written("a.npy"), self.written("v.npy"))

    def test_a_large_compressed_array_is_not_held_in_memory(self):
        if b"__asan_init" in (BIN / "ttdiff").read_bytes():
            self.skipTest("the sanitizer reserves more than the limit")
        names = "large.npy.gz", "near.npy.gz"
        self.call("sh", "-c", 'ulimit -d 98304; exec "$@"', "-", "ttdiff", "-r0.01", *names)
        self.assertIn("array[7000000]", self.differences(*names)[0])
