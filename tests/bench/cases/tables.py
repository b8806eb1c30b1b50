"""Comparing by content: CSV beside the text comparison, and every reader on two sizes."""

import json
import subprocess

PYTHON = "/usr/bin/python3"
NAMES = ["id", "kind", "energy", "x", "y", "hits"]
TYPES = ["int64", "string", "float64", "float64", "float64", "int32"]
ECSV_HEADER = "# %ECSV 1.0\n# ---\n# datatype:\n" + "".join(
    f"# - {{name: {name}, datatype: {kind}}}\n" for name, kind in zip(NAMES, TYPES))
CONVERT = """
import sys
from astropy.table import Table
for name in sys.argv[1:]:
    table = Table.read(f"{name}.csv")
    table.write(f"{name}.fits", overwrite=True)
    table.write(f"{name}.hdf5", path="table", overwrite=True)
"""


def make_rows(bench, count):
    pick, gauss = bench.random.choice, bench.random.gauss
    return [(index, pick(("gamma", "proton", "e")), round(10 ** gauss(2, 1), 6),
             round(gauss(0, 300), 6), round(gauss(0, 300), 6), int(abs(gauss(0, 90))))
            for index in range(count)]


def nudged(rows):
    """ROWS with every float moved by less than 1e-5."""
    return [(*row[:2], *(round(value + 2e-6, 6) for value in row[2:5]), row[5]) for row in rows]


def delimited(rows, delimiter):
    return "".join(delimiter.join(map(str, row)) + "\n" for row in [NAMES, *rows])


WRITERS = {
    "csv": lambda rows: delimited(rows, ","),
    "tsv": lambda rows: delimited(rows, "\t"),
    "ecsv": lambda rows: ECSV_HEADER + delimited(rows, " "),
    "columns": lambda rows: delimited(rows, " "),
    "json": lambda rows: json.dumps([dict(zip(NAMES, row)) for row in rows]),
    "yaml": lambda rows: "".join(
        "- " + "  ".join(f"{name}: {value}\n" for name, value in zip(NAMES, row)) for row in rows),
}


def bench_csv(bench):
    rows = make_rows(bench, max(1000, int(1_000_000 * bench.scale)))
    changed = set(bench.random.sample(range(len(rows)), 50))
    files = {"standard": rows, "same": rows, "nudged": nudged(rows),
             "sparse": [(*row[:5], -1) if row[0] in changed else row for row in rows],
             "shuffled": bench.random.sample(rows, len(rows))}
    for name, content in files.items():
        (bench.scratch / name).write_text(WRITERS["csv"](content))
    for name, options, status in (("same", [], 0), ("sparse", [], 1),
                                  ("nudged", ["--abs", "1e-5"], 0)):
        ours = bench.time("ttdiff", "--format", "csv", *options, "standard", name, status=status)
        bench.check(ours.read().count(b"column hits") == 50 * status, "not the changed cells")
        text = bench.time("ttdiff", *options, "standard", name, name="as text", status=status)
        bench.report(ours, text, target=1 / 3, label=f"csv, {name}")
    bench.report(bench.time("ttdiff", "--format", "csv", "--key", "id", "standard", "shuffled"),
                 label="csv, shuffled, by key")
    bench.report(bench.time("ttdiff", "--format", "csv", "standard", "shuffled", status=1),
                 label="csv, all different")


def bench_readers(bench):
    for count in (100, max(1000, int(200_000 * bench.scale))):
        rows = make_rows(bench, count)
        for name, content in (("a", rows), ("b", nudged(rows))):
            for form, writer in WRITERS.items():
                (bench.scratch / f"{name}.{form}").write_text(writer(content))
        has_binary = subprocess.run([PYTHON, "-c", CONVERT, "a", "b"], cwd=bench.scratch,
                                    capture_output=True, check=False).returncode == 0
        for form in [*WRITERS, *(("fits", "hdf5") if has_binary else ())]:
            ours = bench.time("ttdiff", "--format", form, "--abs", "1e-5", f"a.{form}", f"b.{form}")
            size = (bench.scratch / f"a.{form}").stat().st_size / 1e6
            bench.report(ours, label=f"{form}, {count} rows", note=f"(two files of {size:.3g} MB)")
