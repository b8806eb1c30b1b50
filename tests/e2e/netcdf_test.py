"""NetCDF files, classic and 4, as libnetcdf writes them."""

import gzip
import struct

from written_files import WrittenFilesTest

# It writes `plain`, and a file for each of CHANGES, in which v() gives its second value.
SCRIPT = """
import numpy as np

def write(path, kind, v):
    with netCDF4.Dataset(path, "w", format=kind) as f:
        sizes = [("time", v("fixed", None, 2)), ("x", 3), ("y", 3), ("len", 6),
                 ("spare", v("dimension", 4, 5))]
        for name, size in sizes[::v("order", 1, -1)]:
            f.createDimension(name, size)
        f.title = v("title", "run one", "run two")
        f.steps = np.array([1, v("list", 2, 3)], "i4")
        f.nothing = ""

        def add(name, dtype, dimensions, values, fill=None, **attributes):
            variable = f.createVariable(name, dtype, dimensions, fill_value=fill)
            variable.set_auto_maskandscale(False)
            variable.setncatts(attributes)
            variable[...] = values

        missing = v("fill", -999, -1)
        variables = [
            ("time", "f8", "time", [0, v("coordinate", 1, 2)]),
            ("temp", v("type", "f8", "f4"), ("time", v("axis", "x", "y")),
             [[1, 2, 3], [v("value", 4, 4.5), v("masked", 5, missing), missing]], missing),
            ("y", "i2", ("x",), [1, 2, v("namesake", 3, 4)]),
            ("x", "i2", ("x", "y"), np.eye(3) * v("matrix", 1, np.array([1, 1, 2]))),
            ("unset", "f4", "x", [v("small", 1, 1.5), 2, netCDF4.default_fillvals["f4"]]),
            ("names", "S1", ("time", "len"),
             netCDF4.stringtochar(np.array(["stress", v("string", "ab", "abc")], "S6"))),
            ("letters", "S1", "time", np.array(["a", v("letter", "b", "c")], "S1")),
            ("count", "i4", (), v("scalar", 7, 8))]
        for variable in variables[::v("order", 1, -1)]:
            add(*variable)
        add("packed", "i2", "x", [v("repacked", 3000, 1500), 0, -1], -1,
            scale_factor=v("scale", v("repacked", 0.01, 0.02), 0.019), add_offset=100.0)
        add("bytes", "i1", "x", [0, 1, v("unsigned", -1, -2)], _Unsigned="true")
        f["temp"].units = v("units", "K", "C")
        if v("extra", False, True):
            add("more", "i4", "x", [1, 2, 3])

for kind, folder in KINDS:
    for change in ["plain", "order", "fill", "repacked", *CHANGES]:
        write(f"{folder}{change}", kind,
              lambda name, usual, changed: changed if name == change else usual)
"""

CHANGES = {
    "title": '/, attribute title: standard "run one", actual "run two"',
    "list": "/, attribute steps[1]: standard 2, actual 3 (error 1, limit 0)",
    "dimension": '/, dimension spare: standard "4", actual "5"',
    "fixed": '/, dimension time: standard "2, unlimited", actual "2"',
    "coordinate": "/time[1]: standard 1, actual 2 (error 1, limit 0)",
    "type": "/temp, datatype: standard float64, actual float32",
    "axis": '/temp, dimensions: standard "time, x", actual "time, y"',
    "value": "/temp[1,0]: standard 4, actual 4.5 (error 0.5, limit 0)",
    "masked": "/temp[1,1]: standard 5, actual (empty)",
    "units": '/temp, attribute units: standard "K", actual "C"',
    "namesake": "/y[2]: standard 3, actual 4 (error 1, limit 0)",
    "matrix": "/x[2,2]: standard 1, actual 2 (error 1, limit 0)",
    "small": "/unset[0]: standard 1, actual 1.5 (error 0.5, limit 0)",
    "string": "/names[1]: standard ab, actual abc",
    "letter": "/letters: standard ab, actual ac",
    "scalar": "/count: standard 7, actual 8 (error 1, limit 0)",
    "scale": "/packed[0]: standard 130, actual 157 (error 27, limit 0)",
    "unsigned": "/bytes[2]: standard 255, actual 254 (error 1, limit 0)",
    "extra": "/more: only in the actual: an array of shape (3)",
}


def script_for(*kinds):
    return f"KINDS, CHANGES = {kinds}, {list(CHANGES)}\n{SCRIPT}"


class EitherKind:
    modules = "netCDF4"

    def test_every_change_is_found_and_named(self):
        for name, expected in CHANGES.items():
            with self.subTest(name):
                self.assertEqual(self.differences("plain", name), [expected])

    def test_order_fill_values_and_packing_do_not_count(self):
        for name in ("order", "fill", "repacked"):
            self.call("ttdiff", "--format", "netcdf", "plain", name)

    def test_a_fill_value_gives_no_scale_and_meets_no_tolerance(self):
        self.call("ttdiff", "--scaled", "0.25", "plain", "small")
        self.call("ttdiff", "--scaled", "0.2", "plain", "small", status=1)
        self.call("ttdiff", "--abs", "1e9", "plain", "masked", status=1)

    def test_rules_choose_a_variable_with_its_slash_or_without(self):
        for name in ("temp", "/temp", "t*p"):
            self.call("ttdiff", "-t", f"{{PATH {name}}}{{ABS 0.5}}", "plain", "value")
            self.call("ttdiff", "-t", f"{{PATH {name}}}{{ABS 9}}", "plain", "small", status=1)
        self.call("ttdiff", "--ignore", "title", "plain", "title")
        self.call("ttdiff", "--ignore", "more", "plain", "extra")

    def test_it_may_be_compressed_or_come_through_a_pipe(self):
        changed = (self.files / "value").read_bytes()
        self.write({"value.nc.gz": gzip.compress(changed)})
        self.assertEqual(self.differences("plain", "value.nc.gz"), [CHANGES["value"]])
        self.assertEqual(self.differences("plain", "-", stdin=changed), [CHANGES["value"]])

    def test_a_cut_file_is_refused(self):
        whole = (self.files / "plain").read_bytes()
        for length in (3, 9, 100, len(whole) // 2, len(whole) - 4):
            self.write({"cut": whole[:length]})
            done = self.call("ttdiff", "--format", "netcdf", "plain", "cut", status=2)
            self.assertRegex(done.stderr, "^ttdiff: cut: cannot be read as (NetCDF|HDF5)")


class Classic(EitherKind, WrittenFilesTest):
    script = script_for(("NETCDF3_CLASSIC", ""))

    def test_a_stream_has_as_many_records_as_it_holds(self):
        whole = (self.files / "plain").read_bytes()
        self.write({"stream": whole[:4] + b"\xff" * 4 + whole[8:]})
        self.call("ttdiff", "--format", "netcdf", "plain", "stream")

    def test_more_records_than_the_file_holds_are_refused(self):
        whole = (self.files / "plain").read_bytes()
        self.write({"huge": whole[:4] + struct.pack(">I", 2**31) + whole[8:]})
        self.assert_refused("netcdf", "huge", "huge: cannot be read as NetCDF: "
                            "the file is cut short before the end of 'time'")

    def test_a_text_that_ends_in_nc_stays_a_text(self):
        self.write({"old/part.nc": "G01 X1.0\n", "new/part.nc": "G01 X2.0\n"})
        self.assertIn("+G01 X2.0", self.call("ttdiff", "old", "new", status=1).stdout)


class Netcdf4(EitherKind, WrittenFilesTest):
    helper_job = "netcdf"
    script = script_for(("NETCDF4", ""), ("NETCDF3_64BIT_OFFSET", "classic ")) + """
for path in ("rich", "richer", "padded"):
    with netCDF4.Dataset(path, "w") as f:
        more = path == "richer"
        f.createDimension("t", None)
        group = f.createGroup("inner")
        group.createDimension("n", 2)
        group.createVariable("words", str, "n")[:] = np.array(["a", "b" * (1 + more)], "O")
        pair = f.createCompoundType(np.dtype([("a", "i4"), ("b", "f8")]), "pair")
        group.createVariable("pairs", pair, "n")[:] = np.array([(1, 2), (3, 4 + more)], pair.dtype)
        f.createVariable("long", "f8", "t")[:] = np.ones(5000)
        short = f.createVariable("short", "f8", "t")
        short[:2] = [1, 2]
        if path != "rich":
            short[4999] = 3 if more else np.ma.masked
"""

    def test_it_equals_the_classic_file_of_the_same_content(self):
        self.call("ttdiff", "plain", "classic plain")
        self.call("ttdiff", "classic plain", "order")

    def test_groups_and_types_of_ones_own_count(self):
        self.assertEqual(self.differences("rich", "richer"), [
            "/inner/pairs, row 2, column b: standard 4, actual 5 (error 1, limit 0)",
            "/inner/words[1]: standard b, actual bb",
            "/short[4999]: standard (empty), actual 3"])

    def test_what_was_never_written_is_masked(self):
        self.call("ttdiff", "rich", "padded")

    def test_a_path_that_looks_like_an_address_is_a_file(self):
        self.write({"file:/x/plain": (self.files / "value").read_bytes()})
        self.assertEqual(self.differences("plain", "file://x/plain"), [CHANGES["value"]])
