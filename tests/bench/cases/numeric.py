"""Comparing under a tolerance, beside numdiff, or GNU diff where rows must be aligned."""

import re

RELATIVE = ("-r", "1e-6")


def numdiff(bench, status=0):
    return bench.time("numdiff", *RELATIVE, "standard", "actual", status=status, slow=True)


def gnu_diff(bench):
    return bench.time("diff", "-u", "standard", "actual", status=1)


def changes(timing):
    """Return the removed and the added lines of a unified diff."""
    body = timing.read().split(b"\n", 2)[-1]
    return [re.findall(b"(?m)^" + sign + b"(.*)", body) for sign in (b"-", rb"\+")]


def time_ttdiff(bench, *options, removed=0, added=0):
    ours = bench.time("ttdiff", *options, "standard", "actual", status=int(removed + added > 0))
    counts = [len(lines) for lines in changes(ours)]
    bench.check(counts == [removed, added], f"{counts} lines changed, not {[removed, added]}")
    return ours


def write(bench, standard, actual):
    bench.folder = bench.scratch
    for name, lines in (("standard", standard), ("actual", actual)):
        (bench.scratch / name).write_bytes(b"".join(lines))


def table(bench):
    """Return the lines of a table, and of its twin with rounding noise."""
    folder = bench.workload("numeric-same")
    return [(folder / name).read_bytes().splitlines(True) for name in ("standard", "actual")]


def bench_numeric_same(bench):
    bench.workload("numeric-same")
    bench.report(time_ttdiff(bench, *RELATIVE), numdiff(bench), target=200)


def bench_numeric_shifted(bench):
    bench.workload("numeric-same")
    same = time_ttdiff(bench, *RELATIVE)
    same.name = "numeric-same"
    bench.workload("numeric-shifted")
    ours = time_ttdiff(bench, *RELATIVE, added=20)
    bench.check(all(re.match(rb"-?0\.", line) for line in changes(ours)[1]), "the wrong rows")
    bench.report(ours, same, target=1 / 4)


def bench_numeric_passing(bench):
    """The noisy table in other forms, each beside the plain one."""
    standard, actual = table(bench)
    plain = time_ttdiff(bench, *RELATIVE)
    plain.name = "numeric-same"
    header = [b"a b c d e f g h\n"]
    for label, options, sides in (
            ("digits", ("--digits", "20000"), (standard, actual)),
            ("by column", (*RELATIVE, "-t", "{COLUMN c}{REL 1e-8}"),
             (header + standard, header + actual)),
            ("CRLF", RELATIVE, ([line[:-1] + b"\r\n" for line in standard], actual)),
            ("200 MB line", RELATIVE,
             [[b"".join(side).replace(b"\n", b" ")] * 6 for side in (standard, actual)])):
        write(bench, *sides)
        bench.report(time_ttdiff(bench, *options), plain, label=f"numeric, {label}")


def bench_numeric_failing(bench):
    standard, actual = table(bench)
    count = len(standard)
    ours = time_ttdiff(bench, "-r", "1e-15", removed=count, added=count)
    bench.report(ours, gnu_diff(bench), label="numeric, every number out")

    block = count // 40
    kept = [line for index, line in enumerate(actual) if index // block % 8 != 3]
    moved = actual[:block] + actual[2 * block:] + actual[block:2 * block]
    touched = [b"#" * (index % 100 == 99) + line for index, line in enumerate(actual)]
    words = [b"line %x of another kind\n" % bench.random.getrandbits(64) for _ in actual]
    for label, lines, removed, added in (("blocks deleted", kept, count - len(kept), 0),
                                         ("1% changed", touched, count // 100, count // 100),
                                         ("a block moved", moved, block, block),
                                         ("reversed", actual[::-1], count - 1, count - 1),
                                         ("nothing in common", words, count, count)):
        write(bench, standard, lines)
        ours = time_ttdiff(bench, *RELATIVE, removed=removed, added=added)
        bench.report(ours, gnu_diff(bench), label=f"numeric, {label}")


def bench_numeric_unordered(bench):
    """Noise that upsets the sorted order, beside sorting alone.

    At any scale, a crowded line has 20 others within its tolerance, and one in a chain has 40.
    """
    rng, count = bench.random, int(2e5 * bench.scale)

    def points(rows, noise):
        lines = [b"p " + b" ".join(b"%.9f" % (value + rng.uniform(-noise, noise)) for value in row)
                 + b"\n" for row in rows]
        return rng.sample(lines, count)

    scattered = [(rng.random(), rng.random(), rng.random()) for _ in range(count)]
    grid = [(index % 60, index // 60 % 60, index // 3600) for index in range(count)]
    for label, rows, tolerance, strays in (
            ("scattered", scattered, 1e-5, 0),
            ("a grid", grid, 1e-5, 0),
            ("one changed", scattered, 1e-5, 1),
            ("crowded", [row[:2] for row in scattered], 5e-3 / bench.scale ** 0.5, 0),
            ("a chain", [row[:1] for row in scattered], 1e-4 / bench.scale, 0),
            ("all alike", [(0, 0)] * count, 1e-5, 1)):
        actual = points(rows, tolerance * 0.9)
        write(bench, points(rows, 0), [b"p 77\n"] * strays + actual[strays:])
        ours = time_ttdiff(bench, "-a", tolerance, "-u", "^p", removed=strays, added=strays)
        bench.report(ours, bench.time("sort", "standard", "actual"), label=f"unordered, {label}")
