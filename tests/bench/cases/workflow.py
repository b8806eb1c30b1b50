"""Workflow files: loading them, validating tables, matrices, and values from logs."""

import json
import re
import subprocess

ENTRY = """\
applications:
- application: simulate-{number}
  docs:
    title: Simulate production {number}
    summary: >-
      Generate the jobs of one production, with event counts scaled by energy and zenith angle.
  configuration:
    axis:
    - azimuth 310 deg 20 deg 3 linear
    - zenith 30 deg 40 deg 2 linear
    energy_range: 30 GeV {energy} GeV
    limits: ${{static:limits-{number}.ecsv}}
    model_version: 7.0.0
    output_file: jobs.ecsv
    output_path: out
    site: North
  integration_tests:
  - test_outputs:
    - path_descriptor: output_path
      file: jobs.ecsv
      validations:
      - type: reference
        file: ${{generated:jobs-{number}.ecsv}}
        tolerance: 0.01
      - type: table
        minimum_rows: 1
        unique_columns: [run_number]
        columns:
          energy_max:
            range: {{minimum: 30.0, maximum: {energy}, unit: GeV}}
  test_name: grid
schema_name: application_workflow.metaschema
schema_version: 0.5.0
"""

COLUMNS = [("run", "int64", ""), ("primary", "string", ""), ("energy", "float64", "TeV"),
           ("zenith", "float64", "deg"), ("x", "float64", "m"), ("showers", "int64", "")]


def write_workflow(bench, *entries):
    (bench.scratch / "bench.workflow.yml").write_text(json.dumps({"applications": entries}))


def passing(bench, count, *arguments, **options):
    timing = bench.time("ttrun", *arguments, **options)
    bench.check(re.search(rb"\b%d passed" % count, timing.read()), "not every test passed")
    return timing


def bench_workflow_list(bench):
    names = [f"w{number:04}.yml" for number in range(1000)]
    for number, name in enumerate(names):
        (bench.scratch / name).write_text(
            ENTRY.format(number=number, energy=bench.random.randrange(100, 1000)))
    listing = bench.time("ttrun", "--list")
    bench.check(listing.read().count(b"_grid") == len(names), "the list is not whole")
    bench.report(listing, bench.time("cat", *names), target=0.1)


def write_tables(bench, runs, noisy):
    """An output, and a reference whose first NOISY floats differ from it within the tolerance."""
    count = len(runs)
    header = ("# %ECSV 1.0\n# ---\n# datatype:\n"
              + "".join(f"# - {{name: {name}, datatype: {kind}, unit: '{unit}'}}\n"
                        for name, kind, unit in COLUMNS)
              + f"# meta: {{rows: {count}, showers: {count * 5}}}\n"
              + " ".join(name for name, _, _ in COLUMNS) + "\n")
    uniform = bench.random.uniform
    with open(bench.scratch / "out.ecsv", "w") as out, \
            open(bench.scratch / "reference.ecsv", "w") as reference:
        out.write(header)
        reference.write(header)
        for run in runs:
            start = f"{run} {('gamma', 'proton')[run % 3 == 0]}"
            floats = [uniform(0.1, 100), uniform(0, 60), uniform(-500, 500)]
            floats[noisy:] = [round(value, 6) for value in floats[noisy:]]
            out.write(f"{start} {' '.join(map(repr, floats))} 5\n")
            floats[:noisy] = [value * (1 + 1e-9) for value in floats[:noisy]]
            reference.write(f"{start} {' '.join(map(repr, floats))} 5\n")


def time_astropy(bench):
    """Table.read() alone: starting Python and importing astropy are taken off."""
    start = ["/usr/bin/python3", "-c", "from astropy.table import Table"]
    if bench.quick or subprocess.run(start, capture_output=True, check=False).returncode != 0:
        return None
    peer = bench.time(*start[:2], f"{start[2]}; Table.read('out.ecsv')", name="astropy", slow=True)
    peer.seconds -= bench.time(*start, slow=True).seconds
    return peer


def bench_workflow_table(bench):
    """All of a ttrun that reads, validates and compares two tables, beside astropy reading one."""
    (bench.scratch / "schema").write_text(json.dumps({"data": [{"table_columns": [
        {"name": name, "required": True, "type": kind, "unit": unit}
        for name, kind, unit in COLUMNS]}]}))
    write_workflow(bench, {
        "test_name": "table", "command": "ln -s {root}/out.ecsv .",
        "integration_tests": [{"test_outputs": [{"file": "out.ecsv", "validations": [
            {"type": "data_schema", "schema": "schema"},
            {"type": "table", "unique_columns": ["run"], "columns": {
                "primary": {"allowed_values": ["gamma", "proton"]},
                "energy": {"range": {"minimum": 100, "maximum": 1e5, "unit": "GeV"}},
                "zenith": {"range": {"minimum": 0, "maximum": 60, "unit": "deg"}}}},
            {"type": "metadata", "relations": [
                {"left": "rows", "equals": "table.row_count"},
                {"left": "showers", "equals": "table.column_sum", "column": "showers"}]},
            {"type": "reference", "file": "reference.ecsv"}]}]}]})
    runs = range(int(1e6 * bench.scale))
    for label, order, noisy in (("workflow table", runs, 1),
                                ("the same, unsorted, all noisy",
                                 bench.random.sample(runs, len(runs)), 3)):
        write_tables(bench, order, noisy)
        ours, peer = passing(bench, 1), time_astropy(bench)
        note = peer and f"(less memory: {'met' if ours.megabytes < peer.megabytes else 'MISSED'})"
        bench.report(ours, peer, target=20, label=label, note=note or "")


def bench_workflow_matrix(bench):
    count = 1000
    write_workflow(bench, {
        "test_name": "m", "command": "echo sum = ${a}${b}",
        "matrix": {"a": list(range(1, 101)), "b": list(range(10))},
        "values": {"sum": {"pattern": r"sum = (\d+)"}}, "assert": ["sum == 10 * a + b"]})
    (bench.scratch / "words").write_text("word\n" * count)
    ours = passing(bench, count, "--jobs", 1)
    bare = bench.time("xargs", "-n", 1, "echo", stdin="words")
    added = (ours.cpu - bare.cpu) / count * 1e3
    bench.report(ours, bare, note=f"{added:.2f} ms of CPU added to a case "
                                  f"(target under 1: {'met' if added < 1 else 'MISSED'})")


def bench_workflow_values(bench):
    words = "solver assembly matrix level smoother halo flux sweep grid update".split()
    lines = [f"[{bench.random.random() * 1e4:10.3f}] " + " ".join(bench.random.choices(words, k=8))
             + "\n" for _ in range(5000)]
    count = 0
    with open(bench.scratch / "run.log", "w") as log:
        while log.tell() < 100e6 * bench.scale:
            count += 1
            log.writelines(bench.random.choices(lines, k=200))
            log.write(f"step {count} residual = {bench.random.random():.6e}\n")
    pattern = r"residual = (\S+)"
    peers = [bench.time("grep", "-E", pattern, "run.log"), bench.time("rg", pattern, "run.log")]
    for way, condition in (("max", "0 < r and r < 1"), ("count", f"r == {count}"),
                           ("last", "r < 1")):
        write_workflow(bench, {
            "test_name": "log", "command": "ln -s {root}/run.log .", "assert": [condition],
            "values": {"r": {"file": "run.log", "pattern": pattern, "take": way}}})
        ours = passing(bench, 1)
        bench.report(ours, peers[0], target=1, label=f"workflow values, {way}",
                     note=f"rg {peers[1].seconds * 1e3:.1f} ms" if peers[1] else "")
