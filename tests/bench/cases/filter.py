"""Filtering: the workloads with targets, and then the less usual rules and inputs."""

import filecmp
import re
import subprocess

RULES = ("--config", "config.app", "--stem", "stdout")
MAX_PRIVATE_KB = 16 * 1024


def compare(bench, ours, *peers, target=1, **options):
    """Report OURS against PEERS, which must all have written the same bytes as it."""
    for peer in filter(None, peers):
        bench.check(filecmp.cmp(ours.output, peer.output, shallow=False),
                    f"the output is not that of {peer.name}")
    bench.report(ours, *peers, target=target, **options)


def within_memory(bench, *arguments, longest_line=0):
    """Say whether ttfilter still works with only so much private memory."""
    limit = MAX_PRIVATE_KB + 2 * longest_line // 1024
    # Threads reserve far more stack than they touch, and the limit counts what is reserved.
    script = f'ulimit -s 512 && ulimit -d {limit} && exec ttfilter "$@"'
    done = subprocess.run(["sh", "-c", script, "sh", *arguments], cwd=bench.folder, env=bench.env,
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False)
    return f"(within {limit // 1024} MB private: {'MISSED' if done.returncode else 'met'})"


def greps(bench, *arguments):
    return (bench.time("grep", "-avE", *arguments),
            bench.time("rg", "--no-config", "-av", *arguments))


def drop_lines(bench, workload):
    bench.workload(workload)
    grep, ripgrep = greps(bench, "-f", "patterns", "input")
    compare(bench, bench.time("ttfilter", *RULES, "input"), grep, ripgrep, target=3,
            note=within_memory(bench, *RULES, "input"))
    compare(bench, bench.time("env", "TTKIT_PORTABLE=1", "ttfilter", *RULES, "input"), grep,
            label=f"{workload}, portable")


def bench_filter_few(bench):
    drop_lines(bench, "filter-few")


def bench_filter_many(bench):
    drop_lines(bench, "filter-many")


def bench_filter_rewrite(bench):
    bench.workload("filter-rewrite")
    compare(bench, bench.time("ttfilter", *RULES, "input"),
            bench.time("sed", "-E", "-f", "script.sed", "input"), target=3,
            note=within_memory(bench, *RULES, "input"))


def sort_lines(bench, rule, path, target=1):
    ours, peer = bench.time("ttfilter", "-u", rule, path), bench.time("sort", path)
    header = f"-- Unordered text as found by filter '{rule}' --\n".encode()
    bench.check(ours.read() == header + peer.read() + b"\n", "the lines are not sorted")
    bench.report(ours, peer, target=target)


def bench_filter_unordered(bench):
    bench.workload("filter-unordered")
    sort_lines(bench, "worker", "input", target=2)


def bench_filter_unordered_prefix(bench):
    """Lines that agree for long, and many that are equal."""
    path = bench.scratch / "input"
    path.write_text("".join(
        f"INFO 2026-03-01 /usr/share/solver/examples/mesh/part-{bench.random.randrange(10**5)}.dat "
        f"was read\n" for _ in range(int(5e5 * bench.scale))))
    sort_lines(bench, "^INFO", path)


def bench_filter_no_literal(bench):
    bench.workload("filter-few")
    for pattern in ("^[a-z]+ [a-z]+ [a-z]+ [a-z]+ [0-9]+$", "^.{70,}$", r"^\s*$", r"\w{13}"):
        compare(bench, bench.time("ttfilter", "-e", pattern, "input"),
                *greps(bench, pattern, "input"), label=f"no literal: {pattern[:16]}")


def rule_options(rules):
    return [word for rule in rules for word in ("-e", rule)]


def bench_filter_ignore_case(bench):
    patterns = (bench.workload("filter-few") / "patterns").read_text().splitlines()
    rules = rule_options(f"(?i){pattern}" for pattern in patterns)
    compare(bench, bench.time("ttfilter", *rules, "input"),
            *greps(bench, "-i", "-f", "patterns", "input"))


def bench_filter_thousand_rules(bench):
    """The rules are made of the text's own words, so no byte of them is rare."""
    with open(bench.workload("filter-few") / "input") as text:
        words = sorted(set(re.findall(r"\b[a-z]{6,}", text.read(200_000))))
    shapes = ("{} {}", "^{} .*{}", "{} {} [0-9]+$", "{}(-| ){}+")
    patterns = [shapes[index % 4].format(*bench.random.sample(words, 2)) for index in range(1000)]
    (bench.scratch / "patterns").write_text("".join(f"{pattern}\n" for pattern in patterns))
    compare(bench, bench.time("ttfilter", *rule_options(patterns), "input"),
            bench.time("rg", "--no-config", "-v", "-f", bench.scratch / "patterns", "input",
                       slow=True),
            note=within_memory(bench, *rule_options(patterns), "input"))


def bench_filter_word(bench):
    bench.workload("filter-rewrite")
    compare(bench, bench.time("ttfilter", "-e", "pid={WORD 2}", "input"),
            bench.time("cut", "-d", " ", "-f", "1,3-", "input"))


def bench_filter_range(bench):
    bench.workload("filter-few")
    last = "^end of the last range"
    path = bench.scratch / "input"
    path.write_bytes((bench.folder / "input").read_bytes() + b"[tick\nend of the last range\n")
    compare(bench, bench.time("ttfilter", "-e", f"tick{{[->]}}^note|{last}", path),
            bench.time("sed", "-E", f"/tick/,/^note|{last}/d", path))


def bench_filter_previous_lines(bench):
    bench.workload("filter-few")
    script = "/tick/ { n = 0; next } n { print old } { old = $0; n = 1 } END { if (n) print old }"
    rule = ("-e", "tick{PREVLINES 1}")
    compare(bench, bench.time("ttfilter", *rule, "input"), bench.time("awk", script, "input"),
            note=within_memory(bench, *rule, "input"))


def altered_input(bench, *swaps):
    text = (bench.workload("filter-few") / "input").read_bytes()
    for old, new in swaps:
        text = text.replace(old, new)
    (bench.scratch / "input").write_bytes(text)
    return bench.scratch / "input"


def bench_filter_crlf(bench):
    path = altered_input(bench, (b"\n", b"\r\n"))
    ours, peers = bench.time("ttfilter", *RULES, path), greps(bench, "-f", "patterns", path)
    bench.check(ours.read() == peers[0].read().replace(b"\r\n", b"\n"), "not what grep leaves")
    bench.report(ours, *peers, target=1, note=within_memory(bench, *RULES, path))


def bench_filter_non_ascii(bench):
    path = altered_input(bench, (b"mo", "mö".encode()), (b"zan", "山".encode()))
    rules = rule_options(["möli", r"山\w+ \d+$", r"(?i)MÖ\w+DRA", r"\d\d:\d\d"])
    compare(bench, bench.time("ttfilter", *rules, path),
            bench.time("rg", "--no-config", "-v", *rules, path))


def bench_filter_latin1(bench):
    path = altered_input(bench, (b"mo", b"m\xf6"))
    compare(bench, bench.time("ttfilter", *RULES, path), *greps(bench, "-f", "patterns", path))


def bench_filter_pipe(bench):
    bench.workload("filter-few")
    compare(bench, *(bench.time("sh", "-c", f"cat input | {command}", name=command.split()[0])
                     for command in ("ttfilter -c config.app", "grep -vEf patterns")))


def bench_filter_long_line(bench):
    text = (bench.workload("filter-rewrite") / "input").read_bytes().replace(b"\n", b" ")
    path = bench.scratch / "input"
    size = int(200e6 * bench.scale)
    path.write_bytes(b"first\n" + (text * (size // len(text) + 1))[:size] + b"\nlast\n")
    for label, rule, peer in (
            ("kept", "pid=[a-z]+[0-9]", ("grep", "-vE", "pid=[a-z]+[0-9]")),
            ("rewritten", "pid=[0-9]+{REPLACE pid=N}", ("sed", "-E", "s/pid=[0-9]+/pid=N/g"))):
        compare(bench, bench.time("ttfilter", "-e", rule, path), bench.time(*peer, path, slow=True),
                label=f"one long line, {label}",
                note=within_memory(bench, "-e", rule, path, longest_line=size))
