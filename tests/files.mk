# The tests, and the files that they read.

unit_tests = \
	tests/unit/diff/diff_test \
	tests/unit/expr/expr_test \
	tests/unit/regex/ecmascript_test \
	tests/unit/suite/check_script_test \
	tests/unit/table/columns_test \
	tests/unit/table/interpolate_test \
	tests/unit/table/tree_test

program_tests = \
	tests/e2e/check_data_test.py \
	tests/e2e/check_test.py

test_files = \
	tests/slurm-local \
	tests/bench/measure.py \
	tests/bench/run \
	tests/bench/workloads \
	tests/bench/cases/check.py \
	tests/bench/cases/suite.py \
	tests/conformance/check.jsonl \
	tests/conformance/filter.jsonl \
	tests/conformance/reported.jsonl \
	tests/conformance/run \
	tests/conformance/suites.jsonl \
	tests/conformance/verdict.jsonl \
	tests/e2e/harness.py \
	tests/unit/unit.h
