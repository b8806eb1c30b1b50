#include "compare/content.h"

#include "base/file.h"
#include "base/machine.h"
#include "compare/table/parts.h"
#include "compare/table/tables.h"
#include "compare/tree/trees.h"
#include "compare/tree/yaml_skim.h"

enum { MIN_BYTES_FOR_THREADS = 1 << 18 };

/* Smaller YAML files fit in memory as trees, and two threads build those sooner. */
enum { MIN_SKIMMED_YAML = 1 << 20 };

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

	reading->result = content_open(&reading->content, reading->format, reading->side.path,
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
	for (size_t i = 0; i < 2; i++)
		if (parts_list(&sides[i].content.parts, err) < 0)
			return -1;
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
	if (standard->items == actual->items && !findings->job->rules->is_traced)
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

static int find_in_sides(struct content_findings *findings, struct reading sides[2])
{
	const struct content *const standard = &sides[0].content, *const actual = &sides[1].content;
	const struct compare_spec *const spec = findings->spec;
	const struct table *tables[2];

	if (standard->table || spec->columns.len > 0 || spec->row_tests.len > 0) {
		for (size_t i = 0; i < 2; i++)
			if (parts_load(&sides[i].content.parts, sides[i].arena, findings->err) <
				    0 ||
			    content_table(&tables[i], &sides[i].content, sides[i].side.path,
					  findings->arena, findings->err) < 0)
				return -1;
		return find_in_tables(findings, tables[0], tables[1], NULL);
	}
	if (is_tree_format(standard->format))
		return find_in_documents(findings, &standard->documents, &actual->documents,
					 sides[0].side.path);
	return find_in_parts(findings, standard, actual);
}

static int find_in_pieces(struct content_findings *findings, struct reading sides[2])
{
	struct lazy_file *files[2];

	for (size_t i = 0; i < 2; i++) {
		struct side *const side = &sides[i].side;

		if ((!side->text.ptr &&
		     file_view(&side->text, side->path, sides[i].arena, findings->err) < 0) ||
		    format_reader(sides[i].format)
				    ->open_lazily(&files[i], side->text, side->path, sides[i].arena,
						  findings->err) < 0)
			return -1;
	}
	return find_in_lazy_files(findings, files[0], files[1]);
}

static bool can_skim_yaml(const struct content_findings *findings, const struct reading *standard)
{
	const struct content_job *const job = findings->job;
	const struct compare_spec *const spec = findings->spec;

	return standard->format == FORMAT_YAML && standard->side.text.len >= MIN_SKIMMED_YAML &&
	       !job->rules->is_traced && !job->request->watch && !job->measures &&
	       !spec->cap_absolute && spec->tolerance_rules.len == 0 && spec->ignored.len == 0 &&
	       spec->tolerance_keys.len == 0;
}

static int find_in_files(struct content_findings *findings, struct reading sides[2])
{
	const struct compare_spec *const spec = findings->spec;
	const bool needs_table = spec->columns.len > 0 || spec->row_tests.len > 0;

	if (!needs_table && format_reader(sides[0].format)->open_lazily)
		return find_in_pieces(findings, sides);
	if (!needs_table && can_skim_yaml(findings, &sides[0]) &&
	    skim_yaml(sides[0].side.text, sides[1].side.text, findings->job->tolerance))
		return 0;
	return read_sides(sides, findings->err) < 0 ? -1 : find_in_sides(findings, sides);
}

int compare_content(struct difference *out, struct comparer *comparer,
		    const struct comparison *request, enum format format, struct arena *arena,
		    struct error *err)
{
	struct content_job job = { request };
	struct reading sides[2] = { { request->standard, format, arena_new() },
				    { request->actual, format, arena_new() } };
	struct content_findings findings = findings_begin(
		out, is_tree_format(format) ? SHAPE_TREE : SHAPE_TABLE, &job, arena, err);
	int result = -1;

	if (content_job_compile(&job, request, format, comparer, sides[0].arena, err) == 0 &&
	    find_in_files(&findings, sides) == 0)
		result = value_rules_finish(job.rules, request, out, arena, err);
	if (!request->rules_may_be_idle || out->values.total > 0)
		for (size_t i = 0; i < job.passed_over.len; i++)
			strings_add(arena, &out->notes,
				    arena_strdup(arena, job.passed_over.items[i]));
	out->format = format_name(format);
	arena_free(sides[0].arena);
	arena_free(sides[1].arena);
	return findings_end(&findings, result);
}
