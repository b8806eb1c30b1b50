# The tests, and the files that they read.

unit_tests = \
	tests/unit/approve/edit_property_test \
	tests/unit/approve/edit_test \
	tests/unit/base/file_test \
	tests/unit/base/text_test \
	tests/unit/compare/content_test \
	tests/unit/compare/folders_test \
	tests/unit/compare/text_property_test \
	tests/unit/compare/text_test \
	tests/unit/config/from_config_test \
	tests/unit/config/glob_test \
	tests/unit/config/ini_test \
	tests/unit/config/read_test \
	tests/unit/diff/diff_test \
	tests/unit/diff/scan_test \
	tests/unit/expr/expr_test \
	tests/unit/filter/fast_paths_test \
	tests/unit/filter/filter_test \
	tests/unit/model/record_test \
	tests/unit/number/decimal_test \
	tests/unit/number/scan_test \
	tests/unit/number/tolerance_test \
	tests/unit/process/process_test \
	tests/unit/regex/ecmascript_test \
	tests/unit/regex/prefilter_test \
	tests/unit/regex/regex_test \
	tests/unit/report/difference_test \
	tests/unit/suite/check_script_test \
	tests/unit/suite/texttest_arguments_test \
	tests/unit/suite/texttest_flags_test \
	tests/unit/suite/texttest_versions_test \
	tests/unit/table/columns_test \
	tests/unit/table/interpolate_test \
	tests/unit/table/read_test \
	tests/unit/table/select_test \
	tests/unit/table/split_test \
	tests/unit/table/tree_test \
	tests/unit/table/units_test \
	tests/unit/validate/collation_name_test

program_tests = \
	tests/e2e/binary_formats_test.py \
	tests/e2e/case_lists_test.py \
	tests/e2e/check_data_test.py \
	tests/e2e/check_test.py \
	tests/e2e/choose_test.py \
	tests/e2e/content_test.py \
	tests/e2e/folders_test.py \
	tests/e2e/html_test.py \
	tests/e2e/invariants_test.py \
	tests/e2e/manual_test.py \
	tests/e2e/recipes_test.py \
	tests/e2e/revision_test.py \
	tests/e2e/run_test.py \
	tests/e2e/slurm_test.py \
	tests/e2e/texttest_suite_test.py \
	tests/e2e/ttapprove_prompt_test.py \
	tests/e2e/ttapprove_test.py \
	tests/e2e/ttdiff_pipeline_test.py \
	tests/e2e/ttdiff_test.py \
	tests/e2e/ttfilter_test.py \
	tests/e2e/ttrun_start_test.py \
	tests/e2e/validators_test.py \
	tests/e2e/workflow_test.py

test_files = \
	tests/install \
	tests/slurm-local \
	tests/bench/measure.py \
	tests/bench/run \
	tests/bench/workloads \
	tests/bench/cases/approve.py \
	tests/bench/cases/check.py \
	tests/bench/cases/diff.py \
	tests/bench/cases/filter.py \
	tests/bench/cases/numeric.py \
	tests/bench/cases/report.py \
	tests/bench/cases/slurm.py \
	tests/bench/cases/suite.py \
	tests/bench/cases/tables.py \
	tests/bench/cases/workflow.py \
	tests/conformance/check.jsonl \
	tests/conformance/filter.jsonl \
	tests/conformance/reported.jsonl \
	tests/conformance/run \
	tests/conformance/suites.jsonl \
	tests/conformance/verdict.jsonl \
	tests/e2e/approval.py \
	tests/e2e/browser.py \
	tests/e2e/cluster.py \
	tests/e2e/harness.py \
	tests/e2e/run \
	tests/e2e/scripts.py \
	tests/e2e/workflows.py \
	tests/lint/layers \
	tests/lint/run \
	tests/unit/unit.h \
	tests/unit/approve/editing.h \
	tests/unit/compare/texts.h \
	tests/unit/config/files.h
