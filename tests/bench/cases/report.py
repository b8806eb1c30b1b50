"""Writing the HTML report."""

import re

CONFIG = "executable:/bin/cat\n[relative_float_tolerance]\noutput:1e-6\n"


def table(values):
    return "step energy\n" + "".join(f"{row} {value:.9f}\n" for row, value in enumerate(values))


def write_suite(folder, tests):
    """TESTS gives each name's standard and output."""
    folder.mkdir()
    (folder / "config.app").write_text(CONFIG)
    (folder / "testsuite.app").write_text("\n".join(tests))
    for name, (standard, output) in tests.items():
        (folder / name).mkdir()
        for stem, text in (("input", output), ("output", standard), ("errors", "")):
            (folder / name / f"{stem}.app").write_text(text)


def time_report(bench, name, tests, status, label):
    """Time a run with its report and without; the report costs the difference."""
    write_suite(bench.scratch / name, tests)
    page = bench.scratch / f"{name}.html"
    plain = bench.time("ttrun", name, status=status, name="no report")
    timing = bench.time("ttrun", name, "--html", page, status=status)
    headline = f"{len(tests)} {'failed' if status else 'passed'}"
    bench.check(re.search(f"<h1>{headline}</h1>.*</html>", page.read_text(), re.S),
                "the page is not whole")
    bench.check(('"plots"' in page.read_text()) == bool(status), "the plots are wrong")
    bench.report(timing, plain, label=label, note=f"{page.stat().st_size / 1e6:.1f} MB of HTML")


def bench_report_many(bench):
    """A failing test has one change that all share, and ten numbers of its own that are off."""
    count = max(100, int(10000 * bench.scale))
    passing, failing = {}, {}
    for index in range(count):
        values = [bench.random.random() for _ in range(40)]
        drifted = values[:30] + [value + 0.001 for value in values[30:]]
        standard = f"solver one\n{table(values)}"
        passing[f"t{index:05}"] = (standard, standard)
        failing[f"t{index:05}"] = (standard, f"solver two\n{table(drifted)}")
    time_report(bench, "passing", passing, 0, f"report {count} passes")
    time_report(bench, "failing", failing, 1, f"report {count} failures")


def bench_report_large(bench):
    """One row in a hundred is off in a long table."""
    values = [bench.random.random() for _ in range(max(1000, int(1000000 * bench.scale)))]
    drifted = [value + 0.001 * (row % 100 == 0) for row, value in enumerate(values)]
    time_report(bench, "long", {"t": (table(values), table(drifted))}, 1,
                f"report {len(values)} rows")
