# The tests, and the files that they read.

unit_tests = \
	tests/unit/diff/diff_test \
	tests/unit/table/tree_test

program_tests =

test_files = \
	tests/slurm-local \
	tests/bench/measure.py \
	tests/bench/run \
	tests/bench/workloads \
	tests/bench/cases/suite.py \
	tests/conformance/check.jsonl \
	tests/conformance/filter.jsonl \
	tests/conformance/reported.jsonl \
	tests/conformance/run \
	tests/conformance/suites.jsonl \
	tests/conformance/verdict.jsonl \
	tests/e2e/harness.py \
	tests/unit/unit.h
