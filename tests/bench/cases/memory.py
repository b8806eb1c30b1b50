"""Private memory, as a multiple of the input.

It is counted as the peak of RssAnon in /proc/PID/status, read every half millisecond: the resident
pages that no file backs. The other benchmarks' megabytes are more, as they include the mapped
inputs, which belong to the page cache. The target is three times the input; where lines or values
are short, the manual gives a cost for each instead.
"""

import json

TARGET = 3


def report(bench, label, sides, *options, status=1):
    """SIDES are the two files' lines, or the pieces that hold a value each."""
    size = sum((bench.scratch / name).write_text("".join(pieces))
               for name, pieces in zip(("standard", "actual"), sides))
    private = 2**20 * bench.private_megabytes("ttdiff", *options, "standard", "actual",
                                              status=status)
    print(f"{'memory, ' + label:41} {private / 2**20:5.0f} MB {private / size:7.2f}x the input "
          f"(target {TARGET}x: {'met' if private <= TARGET * size else 'MISSED'})  "
          f"{private / sum(map(len, sides)):.0f} bytes for each line or value", flush=True)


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
