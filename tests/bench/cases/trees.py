"""Large trees, beside tools that only parse them."""

TTDIFF = ("ttdiff", "-r", "1e-9", "--format")


def compare_trees(bench, form, peer, rule, target):
    bench.data_workload(bench.name)
    passing = f"standard.{form}", f"actual.{form}"
    parsing = bench.time(*peer, *passing, name=" ".join(peer))
    bench.report(bench.time(*TTDIFF, form, *passing), parsing, target=target,
                 note=bench.memory_note(*TTDIFF, form, *passing))
    bench.report(bench.time(*TTDIFF, form, "-t", rule, *passing), parsing,
                 label=f"{bench.name}, a rule by path")
    ours = bench.time(*TTDIFF, form, f"standard.{form}", f"changed.{form}", status=1)
    bench.check(ours.read().count(b"(error") == 1, "not the one changed value")
    bench.report(ours, parsing, label=f"{bench.name}, one changed")


def bench_json_tree(bench):
    compare_trees(bench, "json", ("jq", "length"), "{PATH steps[*].mass}{REL 1e-8}", 10)


def bench_xml_tree(bench):
    compare_trees(bench, "xml", ("xmllint", "--stream"), "{PATH /cells/cell/@mass}{REL 1e-8}", 2)
