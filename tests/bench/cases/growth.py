"""Inputs whose cost has been seen to grow faster than their size, each at two sizes.

The peer of a row is the same job at a tenth of the size, so a ratio of 0.1 is linear growth.
"""

import itertools
import math

TARGET = 1 / 20
SIDES = ("standard", "actual")


def race(bench, label, size, job):
    """JOB(size) gives the files' lines by name, the command and its exit status."""
    timings = []
    for count in (max(10, int(size * bench.scale) // 10), max(100, int(size * bench.scale))):
        files, command, status = job(count)
        for name, lines in files.items():
            (bench.scratch / name).write_text("".join(lines))
        timings.append(bench.time(*command, status=status, name="a tenth"))
    bench.report(timings[1], timings[0], target=TARGET, label=label)


def ttdiff(standard, actual, *options, status):
    return dict(zip(SIDES, (standard, actual))), ("ttdiff", *options, *SIDES), status


def bench_growth_half_step(bench):
    """Each row of a smooth curve is within the tolerance of many rows of the other."""
    def curve(count, step):
        return [f"{1 + index * step:.6f} {2 + math.sin(index * step):.6f}\n"
                for index in range(count)]

    race(bench, "a curve at half the step", 2e5, lambda count: ttdiff(
        curve(count, 1e-3), curve(2 * count, 5e-4), "-r", "1e-2", status=1))


def bench_growth_crowded(bench):
    """Each line is within the tolerance of 20 others, but they cannot all be paired."""
    def points(count):
        return [f"p {bench.random.random():.9f} {bench.random.random():.9f}\n"
                for _ in range(count)]

    race(bench, "crowded lines that fail", 1e5, lambda count: ttdiff(
        points(count), points(count), "-a", math.sqrt(5 / count), "-u", "^p", status=1))


def bench_growth_few_values(bench):
    """No column tells rows apart, and noise upsets their sorted order."""
    def lines(rows):
        return ["p " + " ".join(f"{value + bench.random.uniform(-4e-7, 4e-7):.9f}" for value in row)
                + "\n" for row in bench.random.sample(rows, len(rows))]

    def job(count, *options, status):
        rows = [bench.random.choices((1, 2, 3), k=14) for _ in range(count)]
        return ttdiff(lines(rows), lines(rows), "-a", "1e-6", *options, status=status)

    race(bench, "three values, shuffled", 2e5, lambda count: job(count, status=1))
    race(bench, "three values, unordered", 2e5, lambda count: job(count, "-u", "^p", status=0))


def bench_growth_long_line(bench):
    def job(size, rule, start):
        line = start + "step took 12 s, " * (size // 16) + "\n"
        return {"input": [line]}, ("ttfilter", "-e", rule, "input"), 0

    race(bench, ".* on a long line", 3.3e6, lambda size: job(size, r".*took.*ms\.", "ms. "))
    race(bench, ".* on a long line, REPLACE", 3.3e6,
         lambda size: job(size, r".*took.*ms\.{REPLACE T}", "it took 3 ms. "))


def bench_growth_close_keys(bench):
    """The keys are time stamps that are 1 ns apart, which a double cannot tell apart."""
    def job(count):
        rows = [f"{1_700_000_000 * 10**9 + index},{bench.random.random():.6f}\n"
                for index in range(count)]
        sides = (["time,x\n", *bench.random.sample(rows, count)] for _ in SIDES)
        return ttdiff(*sides, "--format", "csv", "--key", "time", status=0)

    race(bench, "keys 1 ns apart", 5e5, job)


def bench_growth_tolerance_rules(bench):
    """Both the rules and the lines grow."""
    def job(count):
        names = [f"q{bench.random.getrandbits(40):x}z" for _ in range(max(1, count // 100))]
        rows = [(bench.random.choice(names), bench.random.uniform(1, 2)) for _ in range(count)]
        sides = ([f"{name} = {value + drift:.9f}\n" for name, value in rows] for drift in (0, 1e-7))
        rules = itertools.chain.from_iterable(("-t", f"{name} ={{ABS 1e-6}}") for name in names)
        return ttdiff(*sides, *rules, status=0)

    race(bench, "1,000 tolerance rules", 1e5, job)


def bench_growth_endless_input(bench):
    (bench.scratch / "standard").write_text("1\n")
    bench.report(bench.time("ttdiff", "standard", "/dev/zero", status=2), label="/dev/zero")
