"""Files of binary arrays and keyed tables, beside the tools made for them.

nccmp and qsv are in conda-forge. A peer that is not in the PATH is left out.
"""

TTDIFF = ("ttdiff", "-r", "1e-9")
H5DIFF = ("h5diff", "-p", "1e-9")


def compare_arrays(bench, suffix, peer, target):
    """Time a passing and a failing comparison of the workload that has the benchmark's name."""
    bench.data_workload(bench.name)
    passing = f"standard.{suffix}", f"actual.{suffix}"
    failing = f"standard.{suffix}", f"changed.{suffix}"
    bench.report(bench.time(*TTDIFF, *passing), peer and bench.time(*peer, *passing), target=target,
                 note=bench.memory_note(*TTDIFF, *passing))
    ours = bench.time(*TTDIFF, *failing, status=1)
    bench.check(ours.read().count(b"]") == 1, "not the one changed value")
    bench.report(ours, peer and bench.time(*peer, *failing, status=1),
                 label=f"{bench.name}, one changed")
    bench.report(bench.time("ttdiff", *passing, status=1), label=f"{bench.name}, all differ")


def bench_hdf5(bench):
    compare_arrays(bench, "h5", H5DIFF, 4)


def bench_hdf5_deflated(bench):
    compare_arrays(bench, "h5", H5DIFF, 2)


def bench_netcdf(bench):
    compare_arrays(bench, "nc", ("nccmp", "-d", "-m", "-T", "1e-7"), 2)  # in percent


def bench_hdf5_small(bench):
    """Files so small that starting the programs is all that counts."""
    bench.data_workload(bench.name)
    files = "standard.h5", "actual.h5"
    bench.report(bench.time(*TTDIFF, *files), bench.time(*H5DIFF, *files))


def bench_csv_keyed(bench):
    bench.data_workload(bench.name)
    command = ("ttdiff", "--format", "csv", "--key", "id", "standard.csv")
    bench.report(bench.time(*command, "actual.csv"),
                 bench.time("qsv", "diff", "standard.csv", "actual.csv", name="qsv diff"), target=3)
    ours = bench.time(*command, "changed.csv", status=1)
    bench.check(ours.read().count(b", column ") == 1, "not the one changed value")
    bench.report(ours, label="csv-keyed, one changed")
