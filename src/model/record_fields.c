#include "model/record_fields.h"

#include "compare/settings.h"
#include "model/record.h"

/* A field that is stored under its member's name. */
#define FIELD(type, member, kind) #member, FIELD_##kind, offsetof(struct type, member)

/* What a pointer or a list holds. */
#define OF_STRUCT(type, fields) \
	&(const struct stored_field){ .kind = FIELD_STRUCT, .inner = (fields) }, sizeof(struct type)
#define OF_POINTER(type, fields)                                                         \
	&(const struct stored_field){ NULL, FIELD_POINTER, 0, OF_STRUCT(type, fields) }, \
		sizeof(void *)
#define OF_TEXT &(const struct stored_field){ .kind = FIELD_TEXT }, sizeof(char *)

static const char *const states[] = { "same", "differs", "new", "missing", NULL };

static const struct stored_field location_fields[] = {
	{ FIELD(location, file, PATH) },
	{ FIELD(location, line, SIZE) },
	{ FIELD(location, column, SIZE) },
	{ 0 },
};

static const struct stored_field rule_fields[] = {
	{ FIELD(rule_text, text, TEXT) },
	{ FIELD(rule_text, at, STRUCT), location_fields },
	{ FIELD(rule_text, mask, TEXT) },
	{ 0 },
};

static const struct stored_field setting_fields[] = {
	{ FIELD(setting, text, TEXT) },
	{ FIELD(setting, at, STRUCT), location_fields },
	{ 0 },
};

static const struct stored_field row_test_fields[] = {
	{ FIELD(row_test, column, TEXT) },
	{ FIELD(row_test, test, TEXT) },
	{ FIELD(row_test, value, TEXT) },
	{ FIELD(row_test, at, STRUCT), location_fields },
	{ 0 },
};

static const char *const formulas[] = {
	[TOLERANCE_EITHER] = "either",
	[TOLERANCE_OF_LARGER] = "of_larger",
	[TOLERANCE_SUM] = "sum",
	[TOLERANCE_RATIO_OR_ABSOLUTE] = "ratio_or_absolute",
	[TOLERANCE_RATIO_AND_ABSOLUTE] = "ratio_and_absolute",
	[TOLERANCE_REMAINDER] = "remainder",
	NULL,
};

/* How each kind of row in compare/settings.h is stored. */
#define STORED_SWITCH(type, member) FIELD(type, member, BOOL)
#define STORED_TEXT(type, member) FIELD(type, member, TEXT)
#define STORED_TEXTS(type, member) FIELD(type, member, LIST), OF_TEXT
#define STORED_AMOUNT(type, member) FIELD(type, member, STRUCT), setting_fields
#define STORED_RULES(type, member) FIELD(type, member, LIST), OF_STRUCT(rule_text, rule_fields)
#define STORED_FORMULA(type, member) FIELD(type, member, CHOICE), .names = formulas
#define STORED_ROW_TESTS(type, member) \
	FIELD(type, member, LIST), OF_STRUCT(row_test, row_test_fields)
#define FILTER_FIELD(member, kind, ...) { STORED_##kind(filter_spec, member) },
#define SPEC_FIELD(member, kind, ...) { STORED_##kind(compare_spec, member) },

static const struct stored_field filter_fields[] = { FILTER_SETTINGS(FILTER_FIELD){ 0 } };

static const struct stored_field spec_fields[] = {
	{ FIELD(compare_spec, filter, STRUCT), filter_fields },
	SECTION_SETTINGS(SPEC_FIELD) FORMAT_SETTINGS(SPEC_FIELD) OTHER_SETTINGS(SPEC_FIELD){ 0 },
};

const struct stored_field output_fields[] = {
	{ FIELD(output, name, NAME) },
	{ FIELD(output, state, ENUM), .names = states },
	{ FIELD(output, actual, PATH) },
	{ FIELD(output, standard, PATH) },
	{ FIELD(output, standard_copy, PATH) },
	{ FIELD(output, standard_hash, HASH) },
	{ FIELD(output, destination, PATH) },
	{ FIELD(output, refusal, TEXT) },
	{ FIELD(output, absence_text, TEXT) },
	{ FIELD(output, store_filtered, BOOL) },
	{ FIELD(output, store_whole, BOOL) },
	{ FIELD(output, spec, STRUCT), spec_fields },
	{ 0 },
};

static const struct stored_field point_fields[] = {
	{ FIELD(point, x, DOUBLE) },
	{ FIELD(point, y, DOUBLE) },
	{ 0 },
};

static const struct stored_field series_fields[] = {
	{ FIELD(series, x_name, TEXT) },
	{ FIELD(series, y_name, TEXT) },
	{ FIELD(series, points, LIST), OF_STRUCT(point, point_fields) },
	{ FIELD(series, order, DOUBLE) },
	{ 0 },
};

static const struct stored_field deviation_fields[] = {
	{ FIELD(deviation, error, DOUBLE) },
	{ FIELD(deviation, limit, DOUBLE) },
	{ 0 },
};

static const struct stored_field plot_point_fields[] = {
	{ FIELD(plot_point, row, SIZE) },
	{ FIELD(plot_point, standard, DOUBLE) },
	{ FIELD(plot_point, actual, DOUBLE) },
	{ FIELD(plot_point, deviation, STRUCT), deviation_fields },
	{ FIELD(plot_point, is_close, BOOL) },
	{ FIELD(plot_point, x, DOUBLE) },
	{ 0 },
};

static const struct stored_field plot_fields[] = {
	{ FIELD(plot, name, TEXT) },
	{ FIELD(plot, row_word, TEXT) },
	{ FIELD(plot, abscissa, TEXT) },
	{ FIELD(plot, count, SIZE) },
	{ FIELD(plot, failures, SIZE) },
	{ FIELD(plot, worst_row, SIZE) },
	{ "points", FIELD_LIST, offsetof(struct plot, items),
	  OF_STRUCT(plot_point, plot_point_fields) },
	{ 0 },
};

static const struct stored_field plots_fields[] = {
	{ "columns", FIELD_LIST, offsetof(struct plots, items), OF_STRUCT(plot, plot_fields) },
	{ FIELD(plots, unplotted, SIZE) },
	{ FIELD(plots, columns_seen, SIZE) },
	{ 0 },
};

static const struct stored_field change_fields[] = {
	{ FIELD(finding_change, family, HASH) },
	{ FIELD(finding_change, id, HASH) },
	{ FIELD(finding_change, gist, TEXT) },
	{ FIELD(finding_change, text, TEXT) },
	{ FIELD(finding_change, gravity, DOUBLE) },
	{ FIELD(finding_change, is_noise, BOOL) },
	{ FIELD(finding_change, has_forms, BOOL) },
	{ FIELD(finding_change, places, SIZE) },
	{ 0 },
};

static const struct stored_field finding_fields[] = {
	{ FIELD(finding, verdict, ENUM), .names = verdict_names },
	{ FIELD(finding, name, TEXT) },
	{ FIELD(finding, at, STRUCT), location_fields },
	{ FIELD(finding, message, TEXT) },
	{ FIELD(finding, detail, TEXT) },
	{ FIELD(finding, reason, TEXT) },
	{ FIELD(finding, advice, TEXT) },
	{ FIELD(finding, seconds, DOUBLE) },
	{ FIELD(finding, is_inconclusive, BOOL) },
	{ FIELD(finding, unexpected_status, UNSIGNED) },
	{ FIELD(finding, is_repeatable, BOOL) },
	{ FIELD(finding, output, SHARED), .size = offsetof(struct result, outputs) },
	{ FIELD(finding, series, POINTER), OF_STRUCT(series, series_fields) },
	{ FIELD(finding, plots, POINTER), OF_STRUCT(plots, plots_fields) },
	{ FIELD(finding, changes, LIST), OF_STRUCT(finding_change, change_fields) },
	{ 0 },
};

static const struct stored_field value_fields[] = {
	{ FIELD(value, name, TEXT) },
	{ FIELD(value, text, TEXT) },
	{ FIELD(value, number, DOUBLE) },
	{ 0 },
};

static const struct stored_field kept_output_fields[] = {
	{ FIELD(kept_output, name, NAME) },
	{ FIELD(kept_output, path, PATH) },
	{ FIELD(kept_output, hash, HASH) },
	{ FIELD(kept_output, mask_count, SIZE) },
	{ 0 },
};

static const struct stored_field baseline_fields[] = {
	{ FIELD(baseline, kept, LIST), OF_STRUCT(kept_output, kept_output_fields) },
	{ FIELD(baseline, program, HASH) },
	{ FIELD(baseline, checks, HASH) },
	{ FIELD(baseline, standards, HASH) },
	{ FIELD(baseline, specs, PATH) },
	{ FIELD(baseline, limits, LIST), &(const struct stored_field){ .kind = FIELD_DOUBLE },
	  sizeof(double) },
	{ 0 },
};

/* record_peek() relies on the first four, and the findings on the outputs coming before them. */
const struct stored_field result_fields[] = {
	{ FIELD(result, id, NAME) },
	{ FIELD(result, verdict, ENUM), .names = verdict_names },
	{ FIELD(result, attempts, UNSIGNED) },
	{ FIELD(result, run_started, DOUBLE) },
	{ FIELD(result, format, NAME) },
	{ FIELD(result, test_file, PATH) },
	{ FIELD(result, summary, TEXT) },
	{ FIELD(result, is_flaky, BOOL) },
	{ FIELD(result, was_cut_short, BOOL) },
	{ FIELD(result, has_crashed, BOOL) },
	{ FIELD(result, has_recorded_commands, BOOL) },
	{ FIELD(result, notices, UNSIGNED) },
	{ FIELD(result, seconds, DOUBLE) },
	{ FIELD(result, sandbox, PATH) },
	{ FIELD(result, commands, LIST), OF_TEXT },
	{ FIELD(result, outputs, LIST), OF_POINTER(output, output_fields) },
	{ FIELD(result, findings, LIST), OF_POINTER(finding, finding_fields) },
	{ FIELD(result, values, LIST), OF_STRUCT(value, value_fields) },
	{ FIELD(result, assertions_passed, SIZE) },
	{ FIELD(result, assertions_failed, SIZE) },
	{ FIELD(result, tolerance_used, DOUBLE) },
	{ FIELD(result, baseline, STRUCT), baseline_fields },
	{ 0 },
};

static const struct stored_field notice_fields[] = {
	{ FIELD(notice, kind, UNSIGNED) },
	{ FIELD(notice, subject, TEXT) },
	{ 0 },
};

const struct stored_field record_fields[] = {
	{ FIELD(record, version, UNSIGNED) },
	{ FIELD(record, root, NAME) },
	{ FIELD(record, started, DOUBLE) },
	{ FIELD(record, shard, UNSIGNED) },
	{ FIELD(record, shard_count, UNSIGNED) },
	{ FIELD(record, selection, HASH) },
	{ FIELD(record, planned, SIZE) },
	{ FIELD(record, name, NAME) },

	{ FIELD(record, problems, LIST), OF_TEXT },
	{ FIELD(record, notices, LIST), OF_STRUCT(notice, notice_fields) },
	{ FIELD(record, request, LIST), OF_TEXT },
	{ 0 },
};
