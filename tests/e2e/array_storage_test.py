"""However an array is stored, it equals its twin and differs from a copy with one value changed."""

import json

from written_files import WrittenFilesTest

# A writer stores the array in a way that it draws, so the three files of a case are stored unalike.
CASES = """
import json
import numpy as np

rng = np.random.default_rng(16)
def pick(*choices):
    return choices[rng.integers(len(choices))]

def chunks_for(shape):
    return tuple(int(pick(size, rng.integers(max(size // 8, 1), size + 1))) for size in shape)

def either_order(values):
    return values.astype(values.dtype.newbyteorder(pick("<", ">")))

def write_cases(write, dtypes):
    cases = []
    for case in range(30):
        shape = pick((70001,), (301, 257), (37, 41, 53), (9, 2, 70, 31), (5, 7), (3,), (1, 9000))
        dtype = np.dtype(dtypes[case % len(dtypes)])
        values = rng.uniform(0, 100, shape).astype(dtype)
        if dtype.itemsize == 8 and dtype.kind in "iu":
            values += dtype.type(pick(0, 2**62))
        index = tuple(int(pick(0, size - 1, rng.integers(size))) for size in shape)
        changed = values.copy()
        changed[index] = (np.nextafter(values[index], dtype.type(200)) if dtype.kind == "f"
                          else values[index] + dtype.type(1))
        for side, content in (("standard", values), ("twin", values), ("changed", changed)):
            write(f"{case}.{side}", content)
        cases.append(index)
    with open("cases", "w") as out:
        json.dump(cases, out)

NUMBERS = ["f8", "f4", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"]
"""


class StoredAnyhow:
    def test_only_the_changed_value_differs(self):
        for case, index in enumerate(json.loads(self.read("cases"))):
            with self.subTest(case):
                env = {"TTKIT_PORTABLE": "1"} if case % 4 == 3 else {}
                command = ("--format", self.form, f"{case}.standard")
                self.call("ttdiff", *command, f"{case}.twin", env=env)
                found = self.differences(*command, f"{case}.changed", env=env)
                self.assertEqual([line.split(":")[0] for line in found],
                                 [f"{self.name}[{','.join(map(str, index))}]"])


class Hdf5(StoredAnyhow, WrittenFilesTest):
    form, name, modules, helper_job = "hdf5", "/x", "h5py", "hdf5"
    script = CASES + """
def write(path, values):
    storage = pick({}, {"chunks": chunks_for(values.shape)}, {
        "chunks": chunks_for(values.shape), "compression": pick(None, 1, 1),
        "shuffle": pick(False, True, True), "fletcher32": pick(False, False, False, True)})
    with h5py.File(path, "w", libver=pick("earliest", "latest"),
                   userblock_size=pick(0, 0, 512)) as out:
        out.create_dataset("x", data=either_order(values), **storage)

write_cases(write, NUMBERS + ["f2"])
"""


class ClassicNetcdf(StoredAnyhow, WrittenFilesTest):
    form, name, modules = "netcdf", "/x", "netCDF4"
    script = CASES + """
def write_netcdf(path, values, kind, **storage):
    with netCDF4.Dataset(path, "w", format=kind) as out:
        names = [f"d{axis}" for axis in range(values.ndim)]
        for name, size in zip(names, values.shape):
            out.createDimension(name, None if name == "d0" and 2 < size < 400 else size)
        for name in pick("xy", "yx") if values.size % 2 else "x":
            if name == "x":
                out.createVariable("x", values.dtype, names, **storage)[:] = values
            else:
                out.createVariable("y", "i1", "d0")[:] = np.ones(len(values))

def write(path, values):
    is_old = values.dtype.kind != "u" and values.dtype != "i8"
    write_netcdf(path, values, pick("NETCDF3_64BIT_DATA",
                                    *["NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET"] * is_old))
""" + "write_cases(write, NUMBERS)"


class Netcdf4(StoredAnyhow, WrittenFilesTest):
    form, name, modules, helper_job = "netcdf", "/x", "netCDF4", "netcdf"
    script = ClassicNetcdf.script.removesuffix("write_cases(write, NUMBERS)") + """
def write_any(path, values):
    if pick(False, False, True):
        return write(path, values)
    write_netcdf(path, values, "NETCDF4", **pick({}, {
        "zlib": pick(False, True), "complevel": 1, "chunksizes": chunks_for(values.shape)}))

write_cases(write_any, NUMBERS)
"""


class Npy(StoredAnyhow, WrittenFilesTest):
    form, name = "npy", "array"
    script = CASES + """
def write(path, values):
    with open(path, "wb") as out:
        np.lib.format.write_array(out, np.array(either_order(values), order=pick("C", "F")),
                                  version=pick((1, 0), (2, 0), (3, 0)))

write_cases(write, NUMBERS + ["f2"])
"""


class Npz(StoredAnyhow, WrittenFilesTest):
    form, name = "npz", "x"
    script = CASES + """
def write(path, values):
    with open(path, "wb") as out:
        arrays = [("x", np.array(either_order(values), order=pick("C", "F"))), ("y", [1])]
        pick(np.savez, np.savez_compressed)(out, **dict(arrays[::pick(1, -1)]))

write_cases(write, NUMBERS + ["f2"])
"""


class Fits(StoredAnyhow, WrittenFilesTest):
    form, name, modules, helper_job = "fits", "X", "astropy.io.fits", "fits"
    script = CASES + """
def write(path, values):
    fits = astropy.io.fits
    image = fits.ImageHDU(values, name="X")
    if values.ndim < 4 and values.dtype in ("i2", "i4", "u1") and pick(False, True):
        image = fits.CompImageHDU(values, name="X", compression_type=pick("RICE_1", "GZIP_1"),
                                  tile_size=chunks_for(values.shape)[::-1])
    if values.dtype in ("i2", "i4") and pick(False, True):
        image.header["BLANK"] = 120
    fits.HDUList([fits.PrimaryHDU(), image]).writeto(path)
    with fits.open(path, mode="update", disable_image_compression=True) as written:
        written[1].header["EXTNAME"] = ("X", "")

write_cases(write, NUMBERS + ["i2", "i4", "u1"] * 2)
"""
