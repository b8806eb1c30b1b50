"""Private memory, as a multiple of the input.

It is counted as the peak resident size less the input files. Those are mapped and read through, so
they are resident, but they belong to the page cache and can be dropped at any time. The target is
three times the input; where lines or values are very short, the manual's cost for each holds.
"""

import json

TARGET = 3


def report(bench, label, sides, *options, status=1):
    """SIDES are the two files' lines, or the pieces that hold a value each."""
    def write():
        for name, pieces in zip(("standard", "actual"), sides):
            (bench.scratch / name).unlink(missing_ok=True)
            (bench.scratch / name).write_text("".join(pieces))

    ours = bench.time("ttdiff", *options, "standard", "actual", status=status, once=True,
                      before=write)
    size = sum(len(piece) for pieces in sides for piece in pieces)
    private = ours.megabytes * 2**20 - size
    bench.report(ours, label=f"memory, {label}",
                 note=f"private {private / size:.1f}x the input (target {TARGET}x: "
                      f"{'met' if private <= TARGET * size else 'MISSED'}), "
                      f"{private / sum(map(len, sides)):.0f} bytes for each line or value")


def bench_memory_lines(bench):
    rng, count = bench.random, int(1e6 * bench.scale)
    for length, form in (("short", "{:.3f}\n"), ("usual", "step {0:.0f} energy {0:.9f} eV\n")):
        values = [rng.uniform(0, 1e4) for _ in range(count)]
        lines = [form.format(value) for value in values]
        changed = [line if rng.random() < 0.9 else form.format(-value)
                   for line, value in zip(lines, values)]
        noisy = [form.format(value + rng.uniform(-0.002, 0.002)) for value in values]
        report(bench, f"{length}, 10% changed", (lines, changed))
        report(bench, f"{length}, shuffled", (lines, rng.sample(lines, count)))
        report(bench, f"{length}, tolerant", (lines, changed), "-a", "1e-4")
        report(bench, f"{length}, unordered", (lines, ["7\n"] + noisy), "-a", "0.01", "-u", ".")
        report(bench, f"{length}, approved", (["pid 1\n"] + lines, ["pid 2\n", "7\n"] + lines),
               "-e", "^pid", "-a", "1e-4", "--approve", status=0)


def bench_memory_trees(bench):
    names = ("energy", "x", "y", "hits", "weight", "time")
    pairs = [(name, json.dumps(round(bench.random.gauss(0, 300), 6)))
             for _ in range(int(1e5 * bench.scale)) for name in names]
    records = [("}, {" if name == names[0] else ", ") + f'"{name}": {value}'
               for name, value in pairs]
    as_json = ["[{", *records, "}]"]
    as_yaml = [("- " if name == names[0] else "  ") + f"{name}: {value}\n" for name, value in pairs]
    for form, pieces in (("json", as_json), ("yaml", as_yaml)):
        report(bench, form, (pieces, pieces + ["\n"]), "--format", form, status=0)
