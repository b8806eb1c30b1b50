"""Learning and the audit.  They have no peer, so each stands beside our plain work on its input."""

import time


def write_log(bench, name, lines, stamped):
    """A solver's log, with a time on every line or only on every thousandth."""
    start = bench.random.randrange(10**9, 2 * 10**9)
    with open(bench.scratch / name, "w") as log:
        for index in range(lines):
            if stamped:
                log.write(time.strftime("%Y-%m-%d %H:%M:%S ", time.gmtime(start + index // 50)))
            log.write(f"step {index} energy {index * 0.37:.4f}")
            if index % 1000 == 0:
                log.write(f" took {bench.random.random() * 50:.3f}s")
            log.write("\n")


def bench_learn(bench):
    large = int(500_000 * bench.scale)
    for label, lines, stamped in (("small", 50, True), ("large, few changes", large, False),
                                  ("large, all changed", large, True)):
        for name in ("log.1", "log.2"):
            write_log(bench, name, lines, stamped)
        ours = bench.time("ttfilter", "--learn", "log.1", "log.2")
        bench.check(b"<duration>" in ours.read(), "no rule was learned")
        bench.report(ours, bench.time("ttdiff", "log.1", "log.2", status=1),
                     label=f"learn, {label}")


def bench_audit(bench):
    for label, count, lines in (("1000 tests", 1000, 50), ("large standard", 1, 500_000)):
        bench.folder = bench.scratch / f"suite{count}"
        names = [f"t{index}" for index in range(count)]
        for name in names:
            (bench.folder / name).mkdir(parents=True)
            write_log(bench, bench.folder / name / "output.app", lines, False)
            (bench.folder / name / "input.app").symlink_to("output.app")
            (bench.folder / name / "errors.app").touch()
        (bench.folder / "testsuite.app").write_text("\n".join(names))
        (bench.folder / "config.app").write_text(
            "executable:/bin/cat\n[run_dependent_text]\noutput:took\n"
            "[relative_float_tolerance]\noutput:0.05\n")
        ours = bench.time("ttrun", "--audit")
        bench.check(b"would pass some wrong" in ours.read(), "the loose tolerance was not found")
        bench.report(ours, bench.time("ttrun"), label=f"audit, {label}")
