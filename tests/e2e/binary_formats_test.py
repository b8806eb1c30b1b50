"""ttdiff on FITS and HDF5 files, as astropy and h5py write them."""

import gzip
import os
import subprocess
import tempfile
from pathlib import Path

from harness import BIN
from workflows import WorkflowTest
from written_files import PYTHON

# Each script writes `plain`, and a file for each of CHANGES, in which v() gives its second value.
WRITE_EACH = """
for change in ["plain", *CHANGES]:
    write(change, lambda name, usual, changed: changed if name == change else usual)
"""

FITS_SCRIPT = """
import numpy as np
from astropy.io import fits
from astropy.table import MaskedColumn, Table

def write(path, v):
    table = Table({
        "id": np.array(v("order", [1, 2], [2, 1]), v("type", "i2", "i4")),
        "big": np.array([2**64 - 1, v("big", 2**63, 2**63 + 1)], "u8")[::v("order", 1, -1)],
        "e": np.array([v("float", 0.1, 0.11), v("inf", np.inf, np.nan)], "f4")[::v("order", 1, -1)],
        "s": [v("string", "a", "b"), "a"],
        "ok": [True, v("bool", True, False)],
        "vec": [[1.0, v("vector", 2.0, 2.5)], [1.0, 2.0]],
        "pair": [["a", v("strings", "b", "c")], ["a", "b"]],
        "z": [1j, v("complex", 1j, 2j)],
        "m": MaskedColumn([7, 7], mask=[False, v("mask", False, True)])},
        meta={"EXTNAME": "EVENTS", "NOTE": "it's " + "x" * 90 + v("long", "a", "b")})
    table["e"].unit = v("unit", "TeV", "GeV")
    primary = fits.PrimaryHDU(np.array([[1, 2, 3], [4, v("pixel", 5, 65535), 6]], "u2"))
    primary.header["GAIN"] = (v("keyword", 1.5, 2.5), v("comment", "volts", "amps"))
    primary.header["HISTORY"] = v("history", "one", "two")
    primary.header["FLAG"] = v("flag", True, False)
    primary.header["UNSET"] = v("unset", None, 0)
    primary.header.append(fits.Card.fromstring(f"TINY    = 1.5D-{v('exponent', 7, 8)}"))
    ramp = np.array([[1, 9, 3, 7, 2, 9, 4, 5, 8, v("quantized", 1, 6)]], "f4")
    hdus = [primary, fits.table_to_hdu(table),
            fits.BinTableHDU.from_columns(
                [fits.Column("v", "PJ()", array=[[1, 2], v("varying", [3], [3, 4])])]),
            fits.TableHDU.from_columns([fits.Column("a", "I5", array=[v("ascii", 1, 2)])]),
            fits.CompImageHDU(np.ones((1, 4), "f4"), compression_type="GZIP_1", quantize_level=0),
            fits.CompImageHDU(ramp, name="SKY"),
            fits.ImageHDU(np.zeros(v("shape", (2, 3), (3, 2))), name="FLAT")]
    ragged = [[np.nan, v("endless", np.inf, -np.inf)], [1.0]]
    hdus += [fits.BinTableHDU.from_columns([fits.Column("v", "PD()", array=ragged)], name="ODD"),
             fits.BinTableHDU.from_columns(
                 [fits.Column("n", "J", array=[*range(200), v("deep", 0, 1), *range(200)])],
                 name="LONG")][::v("hdus", 1, -1)]
    hdus += [fits.TableHDU.from_columns(
                 [fits.Column("n", "I20", array=[2**60 + v("digits", 0, 1), -2**63, 2**63 - 1]),
                  fits.Column("x", "D25.17", array=[v("ulp", 0.9, np.nextafter(0.9, 1)), 0, 0]),
                  fits.Column("m", "I3", null="-10", array=[v("null", 5, -10), 0, 0])],
                 name="TEXT"),
             fits.ImageHDU(np.array([0, v("unsigned", 2**63, 2**63 + 1), 2**64 - 1], "u8"),
                           name="WIDE"),
             fits.ImageHDU(np.array([v("halves", 2, 3)], "i8"), name="HALVES")]
    hdus[-1].header["BSCALE"] = 0.5
    fits.HDUList(hdus + v("extra", [], [fits.ImageHDU(name="FLAT")])).writeto(path)

groups = fits.GroupData(np.zeros((2, 1, 3), "f4"), parnames=["a"], pardata=[1.0], bitpix=-32)
fits.GroupsHDU(groups).writeto("unsupported")
fits.PrimaryHDU(np.array([2**60])).writeto("shifted image")
fits.setval("shifted image", "BZERO", value=1)
Table({"n": [2**60]}).write("shifted column", format="fits")
fits.setval("shifted column", "TZERO1", value=1, ext=1)
Table({"e": [0.5, 2.0]}, units=["TeV"], meta={"ROWS": 2}).write("table", format="fits")
"""

FITS_CHANGES = {
    "type": "EVENTS, datatype of column id: standard int16, actual int32",
    "big": "EVENTS, row 2, column big: standard 9223372036854775808, actual 9223372036854775809",
    "float": "EVENTS, row 1, column e: standard 0.1, actual 0.11",
    "inf": "EVENTS, row 2, column e: standard inf, actual nan",
    "string": "EVENTS, row 1, column s: standard a, actual b",
    "bool": "EVENTS, row 2, column ok: standard True, actual False",
    "vector": "EVENTS, row 1, column vec[1]: standard 2, actual 2.5",
    "complex": "EVENTS, row 2, column z[1]: standard 1, actual 2",
    "mask": "EVENTS, row 2, column m: standard 7, actual (empty)",
    "unit": "EVENTS, unit of column e: standard TeV, actual GeV",
    "long": f"""EVENTS, header NOTE: standard "it's {'x' * 90}a", actual""",
    "pixel": "PRIMARY[1,1]: standard 5, actual 65535",
    "keyword": "PRIMARY, header GAIN: standard 1.5, actual 2.5",
    "comment": 'PRIMARY, header comments.GAIN: standard "volts", actual "amps"',
    "history": 'PRIMARY, header HISTORY[0]: standard "one", actual "two"',
    "varying": "HDU 2, row 2, column v[1]: only in the actual: 4",
    "ascii": "HDU 3, row 1, column a: standard 1, actual 2",
    "digits": "TEXT, row 1, column n: standard 1152921504606846976, actual 1152921504606846977",
    "ulp": "TEXT, row 1, column x: standard 0.9, actual 0.9000000000000001",
    "null": "TEXT, row 1, column m: standard 5, actual (empty)",
    "unsigned": "WIDE[1]: standard 9223372036854775808, actual 9223372036854775809",
    "halves": "HALVES[0]: standard 1, actual 1.5",
    "quantized": "SKY[0,9]: standard ",
    "shape": "FLAT: standard an array of shape (2, 3), actual an array of shape (3, 2)",
    "flag": "PRIMARY, header FLAG: standard true, actual false",
    "unset": "PRIMARY, header UNSET: standard null, actual 0",
    "exponent": "PRIMARY, header TINY: standard 1.5E-7, actual 1.5E-8",
    "strings": 'EVENTS, row 1, column pair[1]: standard "b", actual "c"',
    "endless": "ODD, row 1, column v[1]: standard Infinity, actual -Infinity",
    "deep": "LONG, row 201, column n: standard 0, actual 1",
    "hdus": "order of the HDUs: ",
    "extra": "FLAT #2: only in the actual: a header with no data",
    "order": "EVENTS, row 1, column id: standard 1, actual 2",
}

HDF5_SCRIPT = """
import h5py
import numpy as np

def write(path, v):
    with h5py.File(path, "w") as f:
        f.attrs["n"] = [[1, 2], [3, v("attribute", 4, 5)]]
        f.attrs["raw"] = np.bytes_(v("bytes", b"\\xff", b"\\xfe"))
        f.create_dataset("g/x", data=[[1.0, np.nan], [v("float", 0.1, 0.11), 4]],
                         dtype=v("type", ">f8", "f4"), compression="gzip")
        f["g/x"].attrs["unit"] = v("unit", "m", "km")
        f["g/loop"] = f["g"]
        f["big"] = v("big", -2**63, -2**63 + 1)
        f["half"] = np.array([v("half", 1, 2)], "f2")
        f["words"] = ["a", v("string", "b", "c")]
        f["ok"] = [v("bool", True, False)]
        f["zeros"] = np.zeros(v("shape", (0, 2), (0, 3)))
        f["blob"] = np.void(v("opaque", b"ab", b"ac"))
        f["link"] = h5py.SoftLink(v("link", "/a", "/b"))
        f["out"] = h5py.ExternalLink(v("external", "a.h5", "b.h5"), "/x")
        f["type"] = np.dtype(v("named", "i4", "i8"))
        f.create_dataset("color", data=[v("enum", 0, 1)], dtype=h5py.enum_dtype({"R": 0, "G": 1}))
        f.create_dataset("ragged", (1,), h5py.vlen_dtype("i2"))[0] = [1, v("ragged", 2, 3)]
        f.create_dataset("ref", (1,), h5py.ref_dtype)[0] = f[v("reference", "ok", "big")].ref
        rows = [(1, (v("nested", 2.5, 3), b"x")), (2, (0, b"y"))]
        f["rows"] = np.array(rows[::v("order", 1, -1)],
                             [("id", "u1"), ("at", [("p", "f4"), ("q", "S2")])])
        f["cells"] = np.array([([[1, 2], [v("array", 3, 5), 4]],)], [("m", "i2", (2, 2))])
        f["fine"] = np.array([1 + v("precise", 0, np.finfo("g").eps)], "g")
        f["long"] = np.array([(v("deep", 0, n == 200), n) for n in range(400)], "i4,f8")
        f["rows.__table_column_meta__"] = np.array(
            ["meta: !!omap", f"- {{gain: {v('meta', 1.5, 1.51)}}}", *v("meta", [], [""])], "S")
        if v("extra", False, True):
            f.create_group("more")

with h5py.File("unsupported", "w") as f:
    layout = h5py.VirtualLayout((1,), "i4")
    layout[:] = h5py.VirtualSource("missing.h5", "x", (1,))
    f.create_virtual_dataset("v", layout)

with h5py.File("lzf", "w") as f:
    f.create_dataset("x", data=np.zeros(1000), compression="lzf")

with h5py.File("table", "w") as f:  # as astropy lays it out
    f["t"] = np.array([(0.5,), (2.0,)], [("e", "f8")])
    f["t.__table_column_meta__"] = np.array(
        ["datatype:", "- {name: e, unit: TeV, datatype: float64}", "meta: {ROWS: 2}"], "S")
"""

HDF5_CHANGES = {
    "attribute": "/, attribute n[1][1]: standard 4, actual 5",
    "bytes": "/, attribute raw: standard",
    "float": "/g/x[1,0]: standard 0.1, actual 0.11",
    "type": "/g/x, datatype: standard float64, actual float32",
    "unit": '/g/x, attribute unit: standard "m", actual "km"',
    "big": "/big: standard -9223372036854775808, actual -9223372036854775807",
    "half": "/half[0]: standard 1, actual 2",
    "string": "/words[1]: standard b, actual c",
    "bool": "/ok[0]: standard True, actual False",
    "shape": "/zeros: standard an array of shape (0, 2), actual an array of shape (0, 3)",
    "opaque": "/blob: standard 6162, actual 6163",
    "link": '/link, link target: standard "/a", actual "/b"',
    "external": '/out, link file: standard "a.h5", actual "b.h5"',
    "named": "/type, datatype of column value: standard int32, actual int64",
    "enum": "/color[0]: standard R, actual G",
    "ragged": "/ragged[0][1]: standard 2, actual 3",
    "reference": "/ref[0]: standard /ok, actual /big",
    "nested": "/rows, row 1, column at p: standard 2.5, actual 3",
    "array": "/cells, row 1, column m[1][0]: standard 3, actual 5",
    "precise": "/fine[0]: standard 1, actual 1.000000000000000",
    "deep": "/long, row 201, column f0: standard 0, actual 1",
    "meta": "/rows.__table_column_meta__, meta.gain: standard 1.5, actual 1.51",
    "extra": "/more: only in the actual: a group",
    "order": "/rows, row 1, column id: standard 1, actual 2",
}


class BinaryFormat:
    """The tests of either format. Without its library, they check that files are refused."""

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.files = Path(scratch.name)
        answer = subprocess.run([BIN / "ttkit-read", cls.form, os.devnull], capture_output=True,
                                text=True, check=False)
        cls.has_library = "built without" not in answer.stderr
        cls.has_writer = os.access(PYTHON, os.X_OK) and subprocess.run(
            [PYTHON, "-c", f"import {cls.writer}"], capture_output=True,
            check=False).returncode == 0
        if cls.has_library and cls.has_writer:
            script = f"{cls.script}\nCHANGES = {list(cls.changes)}\n{WRITE_EACH}"
            subprocess.run([PYTHON, "-c", script], cwd=cls.files, check=True)

    def sample(self, name):
        if not self.has_library:
            self.skipTest(f"ttkit was built without {self.library}")
        if not self.has_writer:
            self.skipTest(f"{PYTHON} lacks {self.writer}")
        return self.files / name

    def diff(self, actual, *options, status, **more):
        return self.call("ttdiff", "--format", self.form, *options, self.sample("plain"), actual,
                         status=status, **more)

    def test_a_file_that_cannot_be_read_is_refused_with_the_cause(self):
        self.write({"a": "text\n"})
        cause = "cannot be read as" if self.has_library else f"built without {self.library}"
        self.assertIn(cause, self.call("ttdiff", "--format", self.form, "a", "a", status=2).stderr)

    def test_every_change_is_found_and_named(self):
        for name, expected in self.changes.items():
            with self.subTest(name):
                self.assertIn(expected, self.diff(self.sample(name), status=1).stdout)

    def test_a_file_equals_itself_through_a_pipe(self):
        self.diff("-", stdin=self.sample("plain").read_bytes(), status=0)

    def test_a_tolerance_and_keys_apply(self):
        self.diff(self.sample("float"), "--abs", "0.02", status=0)
        self.diff(self.sample("big"), "--abs", "0.5", status=1)
        self.diff(self.sample("order"), "--key", "id", status=0)
        self.assertIn("no table", self.diff(self.sample("plain"), "--key", "q", status=2).stderr)

    def test_what_cannot_be_compared_is_refused(self):
        self.assertIn("not supported", self.diff(self.sample("unsupported"), status=2).stderr)
        self.write({"cut": self.sample("plain").read_bytes()[:-2000]})
        self.assertIn("cut: ", self.diff("cut", status=2).stderr)

    def test_in_a_directory_the_first_bytes_give_the_format(self):
        self.write({"old/data": self.sample("plain").read_bytes(),
                    "new/data": self.sample("float").read_bytes()})
        self.assertIn(self.changes["float"], self.call("ttdiff", "old", "new", status=1).stdout)

    def test_validators_find_the_table_with_its_units_and_metadata(self):
        def entry(maximum):
            limits = {"minimum": 500, "maximum": maximum, "unit": "GeV"}
            rules = [{"type": "table", "columns": {"e": {"range": limits}}},
                     {"type": "metadata",
                      "relations": [{"left": "ROWS", "equals": "table.row_count"}]}]
            return {"test_name": f"to {maximum}", "command": ["cp", str(self.sample("table")), "."],
                    "integration_tests": [
                        {"test_outputs": [{"file": "table", "validations": rules}]}]}
        self.assertEqual(self.run_entries([entry(2000), entry(1999)]).results,
                         {"to 2000": "pass", "to 1999": "fail"})


class Fits(BinaryFormat, WorkflowTest):
    form, library, writer = "fits", "cfitsio", "astropy"
    script, changes = FITS_SCRIPT, FITS_CHANGES

    def test_a_name_is_taken_literally_and_gzip_is_undone(self):
        self.write({"-a[1].fits.gz": gzip.compress(self.sample("plain").read_bytes())})
        self.diff("./-a[1].fits.gz", status=0)

    def test_integers_that_scaling_would_round_are_refused(self):
        for name in ("shifted image", "shifted column"):
            self.assertIn("beyond 2**53", self.diff(self.sample(name), status=2).stderr)

    def test_bytes_after_the_last_hdu_are_refused(self):
        self.write({"long": self.sample("plain").read_bytes() + b"x" * 2880})
        self.assertIn("not a whole HDU", self.diff("long", status=2).stderr)


class Hdf5(BinaryFormat, WorkflowTest):
    form, library, writer = "hdf5", "libhdf5", "h5py"
    script, changes = HDF5_SCRIPT, HDF5_CHANGES

    def test_a_missing_filter_is_named(self):
        done = self.diff(self.sample("lzf"), status=2, env={"HDF5_PLUGIN_PATH": "none"})
        self.assertIn("/x: libhdf5 lacks the filter 'lzf'", done.stderr)

    def test_a_tolerance_reaches_the_metadata_that_astropy_stores(self):
        self.diff(self.sample("meta"), "--abs", "0.02", status=0)
