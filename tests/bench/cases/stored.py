"""Compressed texts and folders of many files."""

import gzip
import shutil

TTDIFF = ("ttdiff", "-r", "1e-9")


def beside_zcat(bench, actual, *options, status=0, **row):
    """zcat only unpacks, and is spared even the writing."""
    sides = "standard.txt.gz", actual
    ours = bench.time(*TTDIFF, *options, *sides, status=status)
    zcat = bench.time("sh", "-c", 'zcat "$@" >/dev/null', "sh", *sides, name="zcat")
    bench.report(ours, zcat, **row,
                 note="" if status else bench.memory_note(*TTDIFF, *options, *sides))
    return ours


def bench_gzipped_text(bench):
    bench.data_workload(bench.name)
    beside_zcat(bench, "actual.txt.gz", target=3)
    beside_zcat(bench, "actual.txt.gz", "-e", "^started{->}^ended", label="gzipped-text, a range")
    ours = beside_zcat(bench, "changed.txt.gz", status=1, label="gzipped-text, one changed")
    bench.check(ours.read().count(b"\n@@") == 1, "not the one changed line")
    bench.env["TTKIT_PORTABLE"] = "1"
    beside_zcat(bench, "actual.txt.gz", label="gzipped-text, portable")


def bench_gzipped_small(bench):
    text = "".join(f"step {i} energy {bench.random.random():.8f}\n" for i in range(40)).encode()
    for name in "a.gz", "b.gz":
        (bench.folder / name).write_bytes(gzip.compress(text))
    bench.report(bench.time(*TTDIFF, "a.gz", "b.gz"),
                 bench.time("gzip", "-dc", "a.gz", "b.gz", name="zcat"))


def bench_many_files(bench):
    folder = bench.data_workload(bench.name)
    bench.report(bench.time(*TTDIFF, "standard", "actual"),
                 bench.time("diff", "-r", "standard", "actual"), target=2,
                 note=bench.memory_note(*TTDIFF, "standard", "actual"))
    ours = bench.time(*TTDIFF, "standard", "changed", status=1)
    bench.check(ours.read().count(b"\n@@") == 1, "not the one changed line")
    bench.report(ours, bench.time("diff", "-r", "standard", "changed", status=1),
                 label="many-files, one changed")
    other = shutil.copytree(folder / "actual", bench.scratch / "other")
    for path in other.glob("*/*"):
        path.write_bytes(path.read_bytes().replace(b"step 7 ", b"stop 7 "))
    bench.report(bench.time(*TTDIFF, "standard", other, status=1),
                 bench.time("diff", "-ru", "standard", other, status=1),
                 label="many-files, all changed")
