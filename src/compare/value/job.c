#include "compare/value/job.h"

#include "compare/comparer.h"
#include "filter/syntax.h"
#include "table/json.h"

/* Each string is a text of its own, so {LINE 1} would take out nearly all of them. */
static bool counts_lines(const struct rule_text *rule, struct arena *arena)
{
	struct error malformed;
	struct rule_parser parser = { rule, rule->text, arena, &malformed };
	size_t number;

	return cut_count(&parser, "LINE", &number) != 0 ||
	       cut_count(&parser, "MATCH", &number) != 0;
}

struct compiling {
	struct content_job *job;
	const struct compare_spec *spec;
	enum format format;
	struct comparer *comparer;
	struct arena *arena;
	struct error *err;
};

/* Such a setting is an error, unless it may be meant for other files or nobody named the format. */
static int PRINTF_LIKE(3, 4)
	cannot_apply(struct compiling *compiling, struct location at, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	const char *const why = arena_vprintf(compiling->arena, format, args);

	va_end(args);
	if (compiling->spec->format && !compiling->job->request->rules_may_be_idle)
		return error_set(compiling->err, at, "%s", why);
	strings_add(compiling->arena, &compiling->job->passed_over, why);
	return 0;
}

static int check_pairing(const struct compare_spec *spec, enum format format, struct error *err)
{
	if (is_tree_format(format) && (spec->keys.len > 0 || spec->along))
		return error_set(err, NOWHERE, "%s has no columns to %s", format_name(format),
				 spec->along ? "interpolate along" : "use as keys");
	if (spec->keys.len > 0 && spec->along)
		return error_set(err, NOWHERE,
				 "rows are either paired by key or interpolated, not both");
	if (spec->interpolation && !spec->along)
		return error_set(err, NOWHERE,
				 "an interpolation needs a column to interpolate along");
	if (spec->allow_fewer_rows && !spec->along)
		return error_set(
			err, NOWHERE,
			"fewer rows can be allowed only with a column to interpolate along");
	return 0;
}

static int compile_filter(struct compiling *compiling)
{
	const struct filter_spec *const given = &compiling->spec->filter;
	const char *const name = format_name(compiling->format);
	const enum filtered_sides sides = compiling->job->request->filtered;
	struct filter_spec spec = { .test_path = given->test_path };
	const struct filter *filter = NULL;

	if (given->unordered.len > 0 &&
	    cannot_apply(compiling, given->unordered.items[0].at,
			 "unordered text cannot apply to %s compared by content%s", name,
			 is_tree_format(compiling->format) ? "" :
							     "; pair its rows by key columns") < 0)
		return -1;
	if (given->keep.len > 0 &&
	    cannot_apply(compiling, given->keep.items[0].at,
			 "keep rules cannot apply to %s compared by content", name) < 0)
		return -1;
	for (size_t i = 0; i < given->run_dependent.len; i++) {
		const struct rule_text *const rule = &given->run_dependent.items[i];

		if (!counts_lines(rule, compiling->arena))
			VEC_PUSH(compiling->arena, &spec.run_dependent, *rule);
		else if (cannot_apply(
				 compiling, rule->at,
				 "the rule '%s' counts lines, which %s compared by content has not",
				 rule->text, name) < 0)
			return -1;
	}
	if (spec.run_dependent.len > 0 &&
	    comparer_filter(&filter, compiling->comparer, &spec, compiling->err) < 0)
		return -1;
	compiling->job->standard_filter = sides != FILTER_NONE ? filter : NULL;
	compiling->job->actual_filter = sides == FILTER_BOTH ? filter : NULL;
	return 0;
}

static int check_digits(struct compiling *compiling, struct location at)
{
	if (!compiling->spec->along && !is_binary_format(compiling->format))
		return 0;
	return cannot_apply(compiling, at, "%s numbers have no last digit to allow for",
			    compiling->spec->along ? "interpolated" :
						     format_name(compiling->format));
}

static int check_rule(struct compiling *compiling, const struct tolerance_rule *rule)
{
	const char *const name = format_name(compiling->format);

	if (rule->needs_lines)
		return cannot_apply(
			compiling, rule->at,
			"tolerance rule '%s' chooses lines or words, which %s compared by content has not; use {%s}",
			rule->text, name,
			is_tree_format(compiling->format) ? "PATH glob" : "COLUMN name");
	if (rule->column && is_tree_format(compiling->format))
		return cannot_apply(
			compiling, rule->at,
			"tolerance rule '%s' names a column, which %s has not; use {PATH glob}",
			rule->text, name);
	return rule->tolerance.digits.value > 0 ? check_digits(compiling, rule->at) : 0;
}

static int compile_tolerances(struct compiling *compiling)
{
	const struct compare_spec *const spec = compiling->spec;
	struct content_job *const job = compiling->job;
	struct tolerance *const tolerance = ARENA_NEW(compiling->arena, struct tolerance);
	const struct tolerance_rules *rules;

	if (spec_tolerance(tolerance, spec, compiling->err) < 0 ||
	    comparer_tolerance_rules(&rules, compiling->comparer, &spec->tolerance_rules,
				     compiling->err) < 0 ||
	    (spec->digits.text && check_digits(compiling, spec->digits.at) < 0))
		return -1;
	if (spec->split &&
	    cannot_apply(compiling, NOWHERE,
			 "floating_point_split cannot apply to %s compared by content",
			 format_name(compiling->format)) < 0)
		return -1;
	for (size_t i = 0; rules && i < rules->len; i++)
		if (check_rule(compiling, &rules->items[i]) < 0)
			return -1;
	job->tolerance = tolerance_is_on(tolerance) ? tolerance : NULL;
	job->rules = value_rules_new(job->request, rules, tolerance, compiling->arena);
	return 0;
}

static int add_row_test(struct row_filters *filters, const struct row_test *given,
			struct arena *arena, struct error *err)
{
	struct row_filter filter = { given->column, .at = given->at };

	while (row_operator_names[filter.test] &&
	       strcmp(row_operator_names[filter.test], given->test) != 0)
		filter.test++;
	if (!row_operator_names[filter.test])
		return error_set(err, NOWHERE, "rows cannot be chosen by '%s'", given->test);
	if (json_read(&filter.value, slice_of(given->value), NOWHERE, arena, err) < 0)
		return -1;
	VEC_PUSH(arena, filters, filter);
	return 0;
}

int content_job_compile(struct content_job *out, const struct comparison *request,
			enum format format, struct comparer *comparer, struct arena *arena,
			struct error *err)
{
	const struct compare_spec *const spec = request->spec;
	struct compiling compiling = { out, spec, format, comparer, arena, err };

	*out = (struct content_job){ request,
				     .measures = request->measure_tolerance || request->watch };
	for (size_t i = 0; i < spec->row_tests.len; i++)
		if (add_row_test(&out->row_filters, &spec->row_tests.items[i], arena, err) < 0)
			return -1;
	if (check_pairing(spec, format, err) < 0 || compile_filter(&compiling) < 0)
		return -1;
	return compile_tolerances(&compiling);
}
