#include "compare/content/content.h"

#include "base/file.h"
#include "base/machine.h"
#include "compare/comparer.h"
#include "compare/content/parts.h"
#include "compare/content/trees.h"
#include "filter/syntax.h"
#include "table/json.h"

enum { MIN_BYTES_FOR_THREADS = 1 << 18 };

int find_format(enum format *out, const char *name, struct location at, struct arena *arena,
		struct error *err)
{
	struct strings known = { 0 };

	*out = format_named(name);
	if (*out)
		return 0;
	for (enum format format = FORMAT_CSV; format_name(format); format++)
		strings_add(arena, &known, format_name(format));
	return error_set(err, at, "the format '%s' is none of %s", name,
			 strings_join(arena, &known, ", "));
}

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

static int add_spec(struct content_options *options, struct comparer *comparer,
		    const struct comparison *request, struct arena *arena, struct error *err)
{
	const struct compare_spec *const spec = request->spec;
	struct tolerance *const tolerance = ARENA_NEW(arena, struct tolerance);
	const struct filter *filter = NULL;

	if (spec_tolerance(tolerance, spec, err) < 0 ||
	    (spec->filter.run_dependent.len > 0 &&
	     comparer_filter(&filter, comparer, &spec->filter, err) < 0))
		return -1;
	for (size_t i = 0; i < spec->row_tests.len; i++)
		if (add_row_test(&options->filters, &spec->row_tests.items[i], arena, err) < 0)
			return -1;
	options->columns = spec->columns;
	options->tolerance = tolerance;
	options->measure_tolerance = request->measure_tolerance;
	options->standard_filter = request->filtered != FILTER_NONE ? filter : NULL;
	options->actual_filter = request->filtered == FILTER_BOTH ? filter : NULL;
	options->keys = spec->keys;
	options->along = spec->along;
	options->interpolation = spec->interpolation;
	options->datatypes = true;
	options->metadata = !spec->ignore_metadata;
	options->cap_absolute |= spec->cap_absolute;
	options->allows_no_rows |= spec->allow_no_rows;
	options->json_in_strings |= spec->json_in_strings;
	strings_extend(arena, &options->ignored_paths, &spec->ignored_paths);
	strings_extend(arena, &options->tolerance_keys, &spec->tolerance_keys);
	strings_extend(arena, &options->path_anchors, &spec->path_anchors);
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
	} else if ((is_tree_format(format) || format == FORMAT_COLUMNS) &&
		   texts[0]->len >= MIN_BYTES_FOR_THREADS) {
		/* The other readers have threads or a process of their own. */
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

	if (count == 0 && !findings->options->allows_no_rows)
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

static int compare_sides(struct difference *out, const struct reading sides[2],
			 const struct content_options *options, struct arena *arena,
			 struct error *err)
{
	const struct content *const standard = &sides[0].content, *const actual = &sides[1].content;
	const bool is_tree = is_tree_format(standard->format);
	const struct table *tables[2];

	if (standard->table || options->columns.len > 0 || options->filters.len > 0) {
		for (size_t i = 0; i < 2; i++)
			if (content_table(&tables[i], &sides[i].content, sides[i].side.path, arena,
					  err) < 0)
				return -1;
		return compare_tables(out, tables[0], tables[1], options, arena, err);
	}
	struct content_findings findings =
		findings_begin(out, is_tree ? SHAPE_TREE : SHAPE_TABLE, options, arena, err);

	return findings_end(&findings,
			    is_tree ? find_in_documents(&findings, &standard->documents,
							&actual->documents, sides[0].side.path) :
				      find_in_parts(&findings, standard, actual));
}

int compare_content_with(struct difference *out, struct comparer *comparer,
			 const struct comparison *request, const struct content_options *extra,
			 struct arena *arena, struct error *err)
{
	struct content_options options = *extra;
	enum format format;

	if (find_format(&format, request->spec->format, NOWHERE, arena, err) < 0 ||
	    refuse_what_cannot_apply(request->spec, format, arena, err) < 0 ||
	    add_spec(&options, comparer, request, arena, err) < 0)
		return -1;
	struct reading sides[2] = { { request->standard, format, arena_new() },
				    { request->actual, format, arena_new() } };
	const int result =
		read_sides(sides, err) < 0 ? -1 : compare_sides(out, sides, &options, arena, err);

	arena_free(sides[0].arena);
	arena_free(sides[1].arena);
	return result;
}

int compare_content(struct difference *out, struct comparer *comparer,
		    const struct comparison *request, struct arena *arena, struct error *err)
{
	return compare_content_with(out, comparer, request, &(struct content_options){ 0 }, arena,
				    err);
}
