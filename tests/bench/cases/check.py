"""Running .check files."""

import math

MAX_MEGABYTES = 64


def passed(bench, timing, comparisons):
    bench.check(timing.read().count(b"[SUCCESS]") == comparisons + 1, "not every step passed")
    return timing


def bench_check_numeric_same(bench):
    bench.workload("numeric-same")
    ours = passed(bench, bench.time("ttcheck", "table.check"), 8)
    met = "met" if ours.megabytes < MAX_MEGABYTES else "MISSED"
    bench.report(ours, bench.time("tfel-check", "table.check", slow=True), target=100,
                 note=f"(under {MAX_MEGABYTES} MB: {met})")


def bench_check_formula(bench):
    folder = bench.workload("numeric-same")
    (bench.scratch / "formula.check").write_text(
        "@TestType Relative; @Precision 1e-6;\n"
        f"@Test '{folder}/actual' '{folder}/standard' 'sqrt($1**2+$2**2)*abs($3)/max(abs($4),1)';")
    bench.folder = bench.scratch
    bench.report(passed(bench, bench.time("ttcheck", "formula.check"), 1))


def write_curve(bench, name, nodes):
    """A sine from 0 to 100, at abscissae that no other file has."""
    inner = ((index + bench.random.random() / 2) * 100 / nodes for index in range(1, nodes - 1))
    (bench.scratch / name).write_text(
        "".join(f"{x:.12e} {math.sin(x):.12e}\n" for x in (0, *inner, 100)))


def bench_check_splines(bench):
    settings = {"spline": "@Interpolation Spline using 1",
                "local spline": "@Interpolation LocalSpline using 1",
                "area": "@TestType Area interpolation Spline using 1"}
    for nodes in (max(5000, int(size * bench.scale)) for size in (100_000, 1_000_000)):
        write_curve(bench, "results", nodes)
        write_curve(bench, "reference", nodes)
        for name, setting in settings.items():
            (bench.scratch / "curve.check").write_text(
                f"{setting}; @Precision 1e-3; @Test 'results' 'reference' 2;")
            bench.report(passed(bench, bench.time("ttcheck", "curve.check"), 1),
                         label=f"{name}, {nodes} nodes")


def bench_check_many_files(bench):
    count = max(1, int(500 * bench.scale))
    for index in range(count):
        folder = bench.scratch / f"t{index}"
        folder.mkdir()
        (folder / "a.ref").write_text(
            "".join(f"{row} {bench.random.random()}\n" for row in range(50)))
        (folder / "a.check").write_text("@Command 'cat a.ref'; @Test 'a-Exec-1.out' 'a.ref' 1 2;")
    ours = bench.time("ttcheck")
    bench.check(ours.read().count(b"[SUCCESS]") == 4 * count, "not every step passed")
    bench.report(ours, bench.time("tfel-check", slow=True))
