"""Running TextTest and plain suites."""

import re


def passed(bench, timing, count):
    bench.check(re.search(rb"\b%d passed" % count, timing.read()), "not every test passed")
    return timing


def bench_suite(bench):
    folder = bench.workload("suite")
    names = (folder / "testsuite.app").read_text().split()
    (bench.scratch / "CTestTestfile.cmake").write_text("".join(
        f'add_test({name} /bin/cat "{folder / name}/stdin.app")\n' for name in names))
    one = passed(bench, bench.time("ttrun", "--jobs", 1, name="one job"), len(names))
    bench.report(one, bench.time("ctest", "--test-dir", bench.scratch), target=1.4)
    if not bench.quick:
        bench.report(one, bench.time("texttest", "-d", folder, "-con", "-vanilla"), target=10)
    bench.report(passed(bench, bench.time("ttrun", "--jobs", 2), len(names)), one,
                 label="suite, two jobs")


def bench_suite_plain(bench):
    folders = bench.workload("suite"), bench.workload("plain-suite")
    count = len(list(folders[1].glob("*.in")))
    texttest, plain = (passed(bench, bench.time("ttrun", folder, "--jobs", 1, name=name), count)
                       for folder, name in zip(folders, ("as a TextTest suite", "plain")))
    bench.report(plain, texttest, target=1)


def bench_suite_slowest_last(bench):
    """Both runners learn the durations from the run that warms the caches."""
    seconds = {**{f"quick{index}": 0.2 for index in range(20)}, "slow": 4}
    folder = bench.scratch / "uneven"
    for name, duration in seconds.items():
        (folder / name).mkdir(parents=True)
        for stem, text in (("options", str(duration)), ("output", ""), ("errors", "")):
            (folder / name / f"{stem}.app").write_text(text)
    (folder / "config.app").write_text("executable:/bin/sleep\n")
    (folder / "testsuite.app").write_text("\n".join(seconds))
    (bench.scratch / "CTestTestfile.cmake").write_text("".join(
        f"add_test({name} /bin/sleep {duration})\n" for name, duration in seconds.items()))
    ours = passed(bench, bench.time("ttrun", folder, "--jobs", 2), len(seconds))
    bench.report(ours, bench.time("ctest", "--test-dir", bench.scratch, "-j", 2), target=1)


def write_suite(folder, count):
    """COUNT tests of cat, in suites of 1,000."""
    folder.mkdir()
    (folder / "config.app").write_text("executable:/bin/cat\n")
    groups = [f"g{index:03}" for index in range(count // 1000)]
    (folder / "testsuite.app").write_text("\n".join(groups))
    for group in groups:
        names = [f"{group}t{index:03}" for index in range(1000)]
        for name in names:
            (folder / group / name).mkdir(parents=True)
            for stem, text in (("input", name), ("output", name), ("errors", "")):
                (folder / group / name / f"{stem}.app").write_text(text)
        (folder / group / "testsuite.app").write_text("\n".join(names))


def bench_suite_huge(bench):
    count = 1000 * max(1, int(100 * bench.scale))
    write_suite(bench.scratch / "small", 1000)
    write_suite(bench.scratch / "huge", count)
    listing = bench.time("ttrun", "huge", "--list")
    bench.check(listing.read().count(b"app:") == count, "the list is not whole")
    bench.report(listing, label=f"list {count} tests")
    bench.report(passed(bench, bench.time("ttrun", "huge", "-k", "g000t500"), 1),
                 label=f"run 1 of {count}")
    small = passed(bench, bench.time("ttrun", "small"), 1000)
    huge = bench.time("ttrun", "huge", slow=True)
    if huge:
        bench.report(passed(bench, huge, count), label=f"run {count} tests",
                     note=f"{huge.seconds / count * 1e3:.2f} ms a test, "
                          f"against {small.seconds:.2f} ms among 1000")
