"""What advice adds to a diff: ttdiff beside the same ttdiff with no advice to give.

A command that fails gets its diff but no advice, so the peer is `--run` with an unmet --status.
Both take the actual text from `cat`.
"""


def race(bench, label, verdict, *options):
    command = ["ttdiff", *options, "standard"]
    ours = bench.time(*command, "--run", "cat", "actual", status=1)
    peer = bench.time(*command, "--status", "1", "--run", "cat", "actual", status=1,
                      name="the diff alone")
    said = ours.output.with_name(f"{ours.output.name}.err").read_text()
    bench.check(verdict in said, f"{label}: {said[-300:]}")
    bench.check(ours.read() == peer.read(), "the diffs differ")
    bench.report(ours, peer, target=1 / 2, label=f"advice, {label}")


def bench_advice_real(bench):
    for name in "diff-small", "diff-sparse", "diff-dense", "diff-repetitive":
        bench.workload(name)
        race(bench, name, "a real change")


def noisy_pairs(rng, count):
    """Yield (name, verdict, options, standard lines, actual lines)."""
    def table(rows, noise=0.0, form=".12e"):
        return [" ".join(format(value * (1 + rng.uniform(-noise, noise)), form) for value in row)
                + "\n" for row in rows]

    def log():
        return [f"step {step} took {rng.uniform(1, 9):.3f} s\n" for step in range(count)]

    rows = [[rng.uniform(1, 1000) for _ in range(6)] for _ in range(count)]
    exact, drifted = table(rows), table(rows, 1e-9)
    yield "drift", "noise: general drift", [], exact, drifted
    yield "drift past -r", "noise: general drift", ["-r", "1e-10"], exact, drifted
    yield "drift, then a real change", "a real change", [], exact + ["1\n"], drifted + ["2\n"]
    yield ("last digit", "noise: last digit", [], table(rows, form=".6f"),
           table([[row[0] + 1e-6 * (index % 10 == 0), *row[1:]] for index, row in enumerate(rows)],
                 form=".6f"))
    yield ("drift, free widths", "noise: general drift", [], table(rows, form=""),
           table(rows, 1e-9, ""))
    yield ("one long line", "noise: general drift", [], *(
        ["".join(lines).replace("\n", " ").replace(" ", ",")] for lines in (exact, drifted)))
    yield "nothing in common", "a real change", [], exact, table(rows, 0.5)
    yield "line ends", "noise: line endings", [], exact, [line[:-1] + "\r\n" for line in exact]
    yield ("order", "only the order of lines", [], exact,
           rng.sample(exact, count))
    jobs = [f"job {index} gave {line}" for index, line in enumerate(exact)]
    yield "order of jobs", "only the order of lines", [], jobs, rng.sample(jobs, count)
    yield "durations", "noise: a duration", [], log(), log()
    yield ("one duration", "noise: a duration", [], exact + ["took 1.5 s\n"],
           exact + ["took 2.5 s\n"])


def bench_advice_noise(bench):
    for size, count in ("small", 30), ("large", max(100, int(2e5 * bench.scale))):
        for name, verdict, options, standard, actual in noisy_pairs(bench.random, count):
            (bench.scratch / "standard").write_text("".join(standard))
            (bench.scratch / "actual").write_text("".join(actual))
            race(bench, f"{size}, {name}", verdict, *options)
