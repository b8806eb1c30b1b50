"""Exact diffs of texts, beside GNU diff. Every diff is checked by applying it."""

import shutil
import subprocess


def changed_lines(timing):
    diff = timing.read()
    return diff.count(b"\n-") + diff.count(b"\n+") - 1


def check_patch(bench, timing):
    patched = bench.scratch / "patched"
    shutil.copyfile(bench.folder / "standard", patched)
    subprocess.run(["patch", "--quiet", "--binary", "--fuzz=0", patched, timing.output], check=True)
    bench.check(patched.read_bytes() == (bench.folder / "actual").read_bytes(),
                "the diff does not turn the standard into the actual text")


def race(bench, target, label=None, slow=False, max_longer=None):
    ours = bench.time("ttdiff", "standard", "actual", status=1)
    check_patch(bench, ours)
    peer = bench.time("diff", "-u", "standard", "actual", status=1, slow=slow)
    note = f"{changed_lines(ours)} changed lines"
    if peer:
        note += f" against {changed_lines(peer)}"
        bench.check(not max_longer or changed_lines(ours) <= changed_lines(peer) * max_longer,
                    note)
    bench.report(ours, peer, target=target, label=label, note=note)


def bench_diff_same(bench):
    bench.workload("diff-same")
    ours = bench.time("ttdiff", "standard", "actual")
    bench.check(not ours.read(), "equal texts gave a diff")
    bench.report(ours, bench.time("diff", "-u", "standard", "actual"), target=2)
    bench.report(ours, bench.time("cmp", "standard", "actual"), target=1, label="diff-same, cmp")


def bench_diff_sparse(bench):
    bench.workload("diff-sparse")
    race(bench, 5, max_longer=1.01)


def bench_diff_dense(bench):
    bench.workload("diff-dense")
    race(bench, 2, max_longer=1.01)


def bench_diff_repetitive(bench):
    bench.workload("diff-repetitive")
    race(bench, 2, max_longer=1.01)


def bench_diff_small(bench):
    bench.workload("diff-small")
    race(bench, 1 / 1.5, max_longer=1)


def bench_diff_styles(bench):
    bench.workload("diff-dense")
    for ours, theirs in (("-y", ["-y"]), ("--color=always", ["-u", "--color=always"])):
        timing = bench.time("ttdiff", ours, "standard", "actual", status=1)
        bench.check(timing.read().count(b"\n") > 1e5 * bench.scale, "the diff is too short")
        bench.report(timing, bench.time("diff", *theirs, "standard", "actual", status=1),
                     target=1, label=f"diff-dense, {ours}")


def awkward_pairs(rng, count):
    """Yield (name, standard lines, actual lines) that spoil one shortcut or another."""
    def fresh(number=count):
        return [f"record {rng.getrandbits(64):x} = {rng.random():.9f}\n" for _ in range(number)]

    lines = fresh()
    yield "nothing in common", lines, fresh()
    blocks = [lines[start:start + count // 100] for start in range(0, count, count // 100)]
    for _ in range(10):
        blocks.insert(rng.randrange(100), blocks.pop(rng.randrange(100)))
    yield "moved blocks", lines, [line for block in blocks for line in block]
    yield "reversed", lines, lines[::-1]
    yield "shuffled", lines, rng.sample(lines, count)
    two = ["yes\n", "no\n"]
    yield "two distinct lines", rng.choices(two, k=count), rng.choices(two, k=count)
    spaced = [line + "\n" for line in lines[:count // 2]]
    yield "reversed paragraphs", spaced, spaced[::-1]
    half = "0123456789" * (count * 50)
    yield "one long line", [half, "a", half, "\n"], [half, "b", half, "\n"]


def bench_diff_awkward(bench):
    for name, standard, actual in awkward_pairs(bench.random, max(100, int(2e5 * bench.scale))):
        (bench.scratch / "standard").write_text("".join(standard))
        (bench.scratch / "actual").write_text("".join(actual))
        race(bench, 1, label=f"diff, {name}", slow=True)
