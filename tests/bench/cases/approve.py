"""Reviewing and approving changes."""

import re
import subprocess

CONFIG = ("executable:/bin/cat\n[run_dependent_text]\noutput:^pid\n"
          "[relative_float_tolerance]\noutput:1e-6\n")


def table(bench, rows):
    return "".join(f"step {row} energy {bench.random.random():.9f}\n" for row in range(rows))


def write_standards(standards):
    for path, text in standards.items():
        path.unlink(missing_ok=True)  # ext4 would flush a file that is overwritten in place
        path.write_text(text)


def bench_approve_many(bench):
    """Every test has one change that all share, and one in a number of its own."""
    count = max(100, int(10000 * bench.scale))
    names = [f"t{index:05}" for index in range(count)]
    standards, expected = {}, {}
    (bench.scratch / "config.app").write_text(CONFIG)
    (bench.scratch / "testsuite.app").write_text("\n".join(names))
    for index, name in enumerate(names):
        folder, rows = bench.scratch / name, table(bench, 40)
        folder.mkdir()
        (folder / "errors.app").write_text("")
        (folder / "input.app").write_text(f"solver two\npid 2\n{rows}total {index}.5\n")
        standards[folder / "output.app"] = f"solver one\npid 1\n{rows}total {index}.0\n"
        expected[folder / "output.app"] = f"solver two\npid 1\n{rows}total {index}.5\n"
    write_standards(standards)
    subprocess.run(["ttrun"], cwd=bench.scratch, env=bench.env, stdout=subprocess.DEVNULL,
                   check=False)
    listing = bench.time("ttapprove", status=1)
    # The totals move by very different shares, so they form a few families.
    found = re.search(rb"(\d+) changes in %d tests" % count, listing.read())
    bench.check(found and int(found[1]) < 20, "the changes are not grouped")
    bench.report(listing, label=f"list {count} failures")
    bench.report(bench.time("ttapprove", "--patch", "-"), label=f"patch {count} tests")
    approval = bench.time("ttapprove", "--all", before=lambda: write_standards(standards))
    bench.check(all(path.read_text() == text for path, text in expected.items()),
                "a standard is not minimally edited")
    bench.report(approval, label=f"approve {count} tests")


def bench_approve_large(bench):
    """One line in a hundred changes in a long output."""
    lines = table(bench, max(1000, int(1000000 * bench.scale))).splitlines(keepends=True)
    standard = {bench.scratch / "output": "pid 1\n" + "".join(lines)}
    lines[::100] = [line.replace("energy", "power") for line in lines[::100]]
    (bench.scratch / "actual").write_text("pid 2\n" + "".join(lines))
    approval = bench.time("ttdiff", "-e", "^pid", "-r", "1e-6", "--approve", "output", "actual",
                          before=lambda: write_standards(standard))
    bench.check((bench.scratch / "output").read_text() == "pid 1\n" + "".join(lines),
                "the standard is not minimally edited")
    bench.report(approval, label=f"approve {len(lines)} lines")
