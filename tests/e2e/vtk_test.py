"""ttdiff on VTK's XML files, as VTK wrote them (write_vtk_samples) and as meshio does."""

import base64
import re
import struct
import tarfile
import zlib
from pathlib import Path

from content_rules_test import PYTHON, RulesTest

with tarfile.open(Path(__file__).with_name("vtk_samples.tar.xz")) as archive:
    SAMPLES = {member.name: archive.extractfile(member).read() for member in archive}
GRID = SAMPLES["grid.ascii.vtu"].decode()

MESHIO_SCRIPT = """
import meshio
import numpy as np

count = 300000
for name, compression, header, factor in [
        ("plain", None, "UInt32", 1), ("zlib", "zlib", "UInt64", 1),
        ("changed", "zlib", "UInt32", 1.01)]:
    speed = np.arange(3.0 * count).reshape(count, 3)
    speed[250000, 2] *= factor
    mesh = meshio.Mesh(np.zeros((count, 3), "f4"), [("line", [[0, 1]])], {"speed": speed})
    meshio.vtu.write(f"{name}.vtu", mesh, compression=compression, header_type=header)
"""


def with_array(content, attributes='type="Float64" format="binary"', of_file=""):
    if isinstance(content, bytes):
        content = base64.b64encode(content).decode()
    return (f'<VTKFile type="Table" {of_file}><Table><DataArray Name="x" {attributes}>{content}'
            "</DataArray></Table></VTKFile>")


class Vtk(RulesTest):
    format = "vtk"

    def test_how_the_arrays_are_stored_does_not_count(self):
        self.assertEqual(len(SAMPLES), 57)
        self.write(SAMPLES)
        for name in SAMPLES:
            with self.subTest(name):
                self.call("ttdiff", "--format=vtk", re.sub(r"\..*\.", ".ascii.", name), name)
        self.diff(GRID, "\ufeff" + GRID.replace("\n", "\r\n"), status=0)
        self.diff(GRID, GRID.replace(' format="ascii"', ""), status=0)

    def test_any_one_changed_value_is_found_at_its_place(self):
        count = 0
        for array in re.finditer(r'Name="(\w+)"[^>]*>([^<]*)', GRID):
            for index, word in enumerate(re.finditer(r"\S+", array[2])):
                if array[1] == "names" and word[0] == "0":
                    continue
                start, end = (array.start(2) + at for at in word.span())
                count += 1
                name = list(SAMPLES)[1 + count % 48]
                self.write({"a": SAMPLES[name],
                            "b": GRID[:start] + ("0" if word[0] == "1" else "1") + GRID[end:]})
                done = self.call("ttdiff", "--format=vtk", "a", "b", status=1)
                [line] = done.stdout.splitlines()[2:]
                place = {"velocity": f"velocity[{index // 3},{index % 3}]", "names": "names[",
                         "Points": f"Points/DataArray[{index // 3},{index % 3}]"}
                self.assertIn(place.get(array[1], f"{array[1]}[{index}]"), line, name)
        self.assertEqual(count, 60)

    def test_what_describes_the_data_counts(self):
        image = SAMPLES["image.ascii.vti"].decode()
        moved = image.replace("0.5 0.25", "0.5 0.26")
        self.assertEqual(self.places(image, moved), ["/ImageData, attribute Spacing[1]"])
        self.diff(image, moved, "-a0.1", status=0)
        self.assertEqual(self.places(image, image.replace('Name="t"', 'Name="u"')),
                         ["/Piece/PointData/t", "/Piece/PointData/u"])
        self.diff(image, image.replace("Float64", "Float32"), status=1)

    def test_rules_choose_arrays_by_name(self):
        changed = GRID.replace("1.5714285714285714", "1.6")
        self.diff(GRID, changed, "-t", "{PATH */velocity}{SCALED 0.02}", status=0)
        self.diff(GRID, changed, "--ignore", "/Piece/PointData", status=0)
        self.diff(GRID, changed, "-t", "{PATH */p}{ABS 1}", status=1)

    def test_the_format_need_not_be_named_unless_the_file_is_text(self):
        self.write(SAMPLES)
        self.call("ttdiff", "grid.inline-None-32-Big.vtu", "grid.base64-LZ4-64-Little.vtu")
        self.call("ttdiff", "grid.raw-None-32-Big.vtu", "grid.inline-LZMA-64-Little.vtu")
        self.write({"a/x.vtu": GRID, "b/x.vtu": SAMPLES["grid.raw-ZLib-32-Big.vtu"]})
        self.write({"a/old.vtk": "# vtk DataFile\n1.0\n", "b/old.vtk": "# vtk DataFile\n1.1\n"})
        self.call("ttdiff", "-a0.2", "a", "b")

    def test_large_arrays_of_meshio(self):
        self.call(PYTHON, "-c", MESHIO_SCRIPT)
        self.call("ttdiff", "plain.vtu", "zlib.vtu")
        for rule in ("-r1e-9", "--scaled=1e-9"):
            done = self.call("ttdiff", rule, "plain.vtu", "changed.vtu", status=1)
            self.assertIn("/Piece/PointData/speed[250000,2]: standard 750002", done.stdout)

    def test_a_file_that_is_cut_short_is_refused(self):
        for name in ("grid.raw-None-32-Little.vtu", "grid.base64-ZLib-64-Big.vtu"):
            whole = SAMPLES[name]
            tail = whole.rindex(b"</AppendedData>")
            for length in range(0, tail - 8, 61):
                self.write({"a": whole[:length], "b": whole[:length] + whole[tail:]})
                for side in "ab":
                    self.call("ttdiff", "--format=vtk", side, side, status=2)

    def test_a_corrupt_or_oversized_array_does_not_even_equal_itself(self):
        packed = zlib.compress(bytes(16))
        zipped = 'compressor="vtkZLibDataCompressor"'

        def blocks(*sizes, data=packed):
            return with_array(struct.pack(f"<{len(sizes)}I", *sizes) + data, of_file=zipped)

        def words(text, kind, more=""):
            return with_array(text, f'type="{kind}" format="ascii" {more}')

        self.diff(blocks(1, 16, 0, len(packed)), words("0 0", "Float64"), status=0)
        for text, message in [
                (with_array(struct.pack("<Id", 2**31, 1)), "/x: the data is cut short"),
                (with_array(struct.pack("<Id", 7, 1)), "/x: the data ends within a value"),
                (with_array("CAAAAAAA*AAAAAAAA"), "the data is not base64"),
                (blocks(2**32 - 1, 16, 0, 1), "/x: the data is cut short"),
                (blocks(1, 2**31, 0, 1), "/x: a compressed block may hold at most 1 GiB"),
                (blocks(1, 2**30, 0, 1), "/x: the arrays would be far larger than the file"),
                (blocks(1, 16, 24, 1), "/x: the sizes of the compressed blocks do not agree"),
                (blocks(1, 24, 0, len(packed)), "a compressed block is damaged"),
                (blocks(1, 16, 0, len(packed), data=packed[:-1] + b"?"),
                 "a compressed block is damaged"),
                (words("1 x", "Float32"), "'x' is no value of the type Float32"),
                (words("32768", "Int16"), "'32768' is no value of the type Int16"),
                (words("-1", "UInt64"), "'-1' is no value of the type UInt64"),
                (words("1 2", "Int8", 'NumberOfComponents="3"'), "/x: there are only 2 values"),
                (words("1 2", "Int8", 'NumberOfTuples="3"'), "/x: there are only 2 values"),
                (words("1", "Real"), "/x: 'Real' is no type of VTK"),
                (with_array("", 'type="Int8" format="appended" offset="0"'),
                 "/x: there is no appended data at the offset"),
                (with_array("", of_file='compressor="mine"'),
                 "ttkit was not built to read the compressor 'mine'"),
                ("<svg/>", "not VTK: the root element is <svg>")]:
            with self.subTest(message):
                self.refused(f"a: {message}", text, text)
