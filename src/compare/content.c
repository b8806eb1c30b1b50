#include "compare/content.h"

#include "base/file.h"
#include "base/machine.h"
#include "compare/comparer.h"
#include "compare/table/parts.h"
#include "compare/table/tables.h"
#include "compare/tree/trees.h"
#include "filter/syntax.h"
#include "table/json.h"

enum { MIN_BYTES_FOR_THREADS = 1 << 18 };

/* Each string is a text of its own, so {LINE 1} would take out nearly all of them. */
static int refuse_line_rules(const struct rule_texts *rules, const char *format,
			     struct arena *arena, struct error *err)
{
	for (size_t i = 0; i < rules->len; i++) {
		const struct rule_text *const rule = &rules->items[i];
		struct rule_parser parser = { rule, rule->text, arena, err };
		size_t number;

		if (cut_count(&parser, "LINE", &number) != 0 ||
		    cut_count(&parser, "MATCH", &number) != 0)
			return error_set(
				err, rule->at,
				"the rule '%s' counts lines, which %s compared by content has not",
				rule->text, format);
	}
	return 0;
}

static int refuse_what_cannot_apply(const struct compare_spec *spec, enum format format,
				    struct arena *arena, struct error *err)
{
	const char *const name = format_name(format);

	if (spec->filter.unordered.len > 0)
		return error_set(err, spec->filter.unordered.items[0].at,
				 "unordered text cannot apply to %s compared by content%s", name,
				 is_tree_format(format) ? "" : "; pair its rows by key columns");
	if (spec->tolerance_rules.len > 0)
		return error_set(err, spec->tolerance_rules.items[0].at,
				 "tolerance rules cannot apply to %s compared by content", name);
	if (spec->split)
		return error_set(err, NOWHERE,
				 "floating_point_split cannot apply to %s compared by content",
				 name);
	if (is_tree_format(format) && (spec->keys.len > 0 || spec->along))
		return error_set(err, NOWHERE, "%s has no columns to %s", name,
				 spec->along ? "interpolate along" : "use as keys");
	if (spec->keys.len > 0 && spec->along)
		return error_set(err, NOWHERE,
				 "rows are either paired by key or interpolated, not both");
	if (spec->interpolation && !spec->along)
		return error_set(err, NOWHERE,
				 "an interpolation needs a column to interpolate along");
	if (spec->digits.text && (spec->along || is_binary_format(format)))
		return error_set(err, spec->digits.at, "%s numbers have no last digit to allow for",
				 spec->along ? "interpolated" : name);
	return refuse_line_rules(&spec->filter.run_dependent, name, arena, err);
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

static int compile(struct content_job *job, struct comparer *comparer, struct arena *arena,
		   struct error *err)
{
	const struct comparison *const request = job->request;
	const struct compare_spec *const spec = request->spec;
	struct tolerance *const tolerance = ARENA_NEW(arena, struct tolerance);
	const struct filter *filter = NULL;

	if (spec_tolerance(tolerance, spec, err) < 0 ||
	    (spec->filter.run_dependent.len > 0 &&
	     comparer_filter(&filter, comparer, &spec->filter, err) < 0))
		return -1;
	for (size_t i = 0; i < spec->row_tests.len; i++)
		if (add_row_test(&job->row_filters, &spec->row_tests.items[i], arena, err) < 0)
			return -1;
	job->tolerance = tolerance_is_on(tolerance) ? tolerance : NULL;
	job->measures = request->measure_tolerance || request->watch;
	job->standard_filter = request->filtered != FILTER_NONE ? filter : NULL;
	job->actual_filter = request->filtered == FILTER_BOTH ? filter : NULL;
	return 0;
}

/* One side, in an arena that goes when the comparison is over. */
struct reading {
	struct side side;
	enum format format;
	struct arena *arena;
	struct content content;
	struct error err;
	int result;
};

static void read_side(void *context, size_t index)
{
	struct reading *const reading = (struct reading *)context + index;

	reading->result = content_read(&reading->content, reading->format, reading->side.path,
				       reading->side.text, reading->arena, &reading->err);
}

static int read_sides(struct reading sides[2], struct error *err)
{
	const enum format format = sides[0].format;
	const struct slice *const texts[2] = { &sides[0].side.text, &sides[1].side.text };

	for (size_t i = 0; i < 2 && !is_binary_format(format); i++)
		if (!texts[i]->ptr &&
		    file_view(&sides[i].side.text, sides[i].side.path, sides[i].arena, err) < 0)
			return -1;
	if (!is_binary_format(format) && slice_equal(*texts[0], *texts[1])) {
		read_side(sides, 0);
		sides[1].content = sides[0].content;
	} else if (format_reader(format)->is_serial && texts[0]->len >= MIN_BYTES_FOR_THREADS) {
		run_in_parallel(read_side, sides, 2);
	} else {
		read_side(sides, 0);
		if (sides[0].result == 0)
			read_side(sides, 1);
	}
	for (size_t i = 0; i < 2; i++)
		if (sides[i].result < 0)
			return error_set(err, NOWHERE, "%s", sides[i].err.message);
	return 0;
}

static int find_in_documents(struct content_findings *findings, const struct trees *standard,
			     const struct trees *actual, const char *path)
{
	struct arena *const scratch = findings->scratch;
	const size_t count = MAX(standard->len, actual->len);

	if (count == 0 && !findings->spec->allow_no_rows)
		return error_set(findings->err, IN_FILE(path),
				 "nothing to compare: neither file has a document");
	if (standard->items == actual->items)
		return 0;
	if (standard->len != actual->len)
		findings_add(findings, "number of documents",
			     arena_printf(scratch, "%zu", standard->len),
			     arena_printf(scratch, "%zu", actual->len));
	for (size_t i = 0; i < MIN(standard->len, actual->len); i++) {
		findings->part = count > 1 ? arena_printf(scratch, "document %zu", i + 1) : NULL;
		if (find_in_trees(findings, standard->items[i], actual->items[i],
				  holder_named("")) < 0)
			return -1;
	}
	return 0;
}

static int find_in_sides(struct content_findings *findings, const struct reading sides[2])
{
	const struct content *const standard = &sides[0].content, *const actual = &sides[1].content;
	const struct compare_spec *const spec = findings->spec;
	const struct table *tables[2];

	if (standard->table || spec->columns.len > 0 || spec->row_tests.len > 0) {
		for (size_t i = 0; i < 2; i++)
			if (content_table(&tables[i], &sides[i].content, sides[i].side.path,
					  findings->arena, findings->err) < 0)
				return -1;
		return find_in_tables(findings, tables[0], tables[1], NULL);
	}
	if (is_tree_format(standard->format))
		return find_in_documents(findings, &standard->documents, &actual->documents,
					 sides[0].side.path);
	return find_in_parts(findings, standard, actual);
}

int compare_content(struct difference *out, struct comparer *comparer,
		    const struct comparison *request, enum format format, struct arena *arena,
		    struct error *err)
{
	struct content_job job = { request };

	if (refuse_what_cannot_apply(request->spec, format, arena, err) < 0 ||
	    compile(&job, comparer, arena, err) < 0)
		return -1;
	struct reading sides[2] = { { request->standard, format, arena_new() },
				    { request->actual, format, arena_new() } };
	struct content_findings findings = findings_begin(
		out, is_tree_format(format) ? SHAPE_TREE : SHAPE_TABLE, &job, arena, err);
	const int result = read_sides(sides, err) < 0 ? -1 : find_in_sides(&findings, sides);

	arena_free(sides[0].arena);
	arena_free(sides[1].arena);
	return findings_end(&findings, result);
}
