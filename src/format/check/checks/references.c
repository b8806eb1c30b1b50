#include "format/check/checks/references.h"

#include <inttypes.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/unpack.h"
#include "base/write.h"
#include "compare/sides.h"
#include "format/check/checks/freshness.h"
#include "format/check/checks/source.h"
#include "format/standard.h"
#include "table/read.h"

/* A table is held in memory whole, so a larger file is shown as a text. */
enum { MAX_TABLE_BYTES = 64 << 20 };

/* A stored reference, with the comparisons that use it. */
struct reference {
	const char *name, *results; /* as written */
	const char *refusal; /* why the results cannot replace it, or NULL */
	struct field_indexes comparisons;
};

struct references {
	VEC_OF(struct reference *);
};

const char *precision_text(double precision, struct arena *arena)
{
	char text[NUMBER_TEXT_SIZE];

	return precision == 0 ?
		       "0" :
		       arena_strdup(arena, shortest_text(text, DATATYPE_FLOAT64, precision));
}

static bool is_same_column(struct column_ref a, struct column_ref b)
{
	return a.number == b.number &&
	       (a.text && b.text ? strcmp(a.text, b.text) == 0 : a.text == b.text);
}

static struct references references_of(const struct column_comparisons *comparisons,
				       struct arena *arena)
{
	struct references all = { 0 };
	struct map by_name = { 0 };

	for (size_t i = 0; i < comparisons->len; i++) {
		const struct column_comparison *comparison = &comparisons->items[i];
		const struct roles roles = roles_of(comparisons, i, arena);

		if (roles.stored < 0 || roles.is_stale)
			continue;
		const char *name = path_clean(arena, comparison->files[roles.stored]);
		const char *results =
			path_clean(arena, comparison->files[other_side(roles.stored)]);
		struct reference *reference = map_get(&by_name, slice_of(name));

		if (!reference) {
			reference = ARENA_NEW(arena, struct reference);
			*reference = (struct reference){ name, results };
			map_put(arena, &by_name, slice_of(name), reference);
			VEC_PUSH(arena, &all, reference);
		}
		if (strcmp(reference->results, results) != 0)
			reference->refusal = "is compared with other results too";
		else if (!is_same_column(comparison->columns[RESULTS],
					 comparison->columns[REFERENCE]))
			reference->refusal = "is compared by other columns than its own";
		VEC_PUSH(arena, &reference->comparisons, i);
	}
	return all;
}

/* A data file both as a .check test and as compare() reads it. */
struct data_table {
	struct data_source source;
	const struct table *table; /* NULL if compare() cannot read it */
	enum format format;
};

static void data_table_read(struct data_table *out, const char *path,
			    const struct compare_spec *conversion, struct arena *arena)
{
	struct content content;
	struct side side = { path };
	struct error unreadable;

	*out = (struct data_table){ .source = { path, path, conversion } };
	source_open(&out->source, arena);
	if (!out->source.row || file_view_regular(&side.text, path, arena, &unreadable) < 0 ||
	    (conversion && side_convert(&side, conversion, arena, &unreadable) < 0) ||
	    unpack_start(&side.text, side.text, MAX_TABLE_BYTES + 1, path, arena, &unreadable) <
		    0 ||
	    side.text.len > MAX_TABLE_BYTES)
		return;
	out->format = out->source.row->parts.len > 2 ? FORMAT_CSV : FORMAT_COLUMNS;
	if (content_read(&content, out->format, path, side.text, arena, &unreadable) == 0)
		out->table = content.table;
}

/* The table's name for a column; NULL for a formula, or if it has none. */
static const char *column_name(const struct data_table *data, struct column_ref column,
			       struct arena *arena)
{
	struct accessor accessor;
	struct error unknown;

	if (accessor_bind(&accessor, &data->source, column, &unknown) < 0 || accessor.formula)
		return NULL;
	if (accessor.name)
		return table_find(data->table, accessor.name) ? arena_strdup(arena, accessor.name) :
								NULL;
	const size_t index = data->format == FORMAT_CSV ? accessor.index / 2 : accessor.index;

	return index < data->table->column_count ?
		       arena_strdup(arena, data->table->columns[index].name) :
		       NULL;
}

/* An area allows no value anything by itself, so it has none. */
static void set_tolerance(struct compare_spec *spec, const struct column_comparison *comparison,
			  struct arena *arena)
{
	const struct tolerance tolerance = criterion_tolerance(comparison->criterion);

	spec->formula = tolerance.formula;
	spec->absolute =
		(struct setting){ precision_text(tolerance.absolute.value, arena), comparison->at };
	spec->relative =
		(struct setting){ precision_text(tolerance.relative.value, arena), comparison->at };
}

static bool set_abscissa(struct compare_spec *spec, const struct sampling *sampling,
			 const struct data_table *data, struct arena *arena)
{
	if (!sampling->interpolates || !column_is_given(sampling->abscissa))
		return true;
	spec->along = column_name(data, sampling->abscissa, arena);
	spec->interpolation = interpolation_names[sampling->method];
	spec->allow_fewer_rows = sampling->allows_fewer_results;
	return spec->along != NULL;
}

static bool is_same_criterion(struct criterion a, struct criterion b)
{
	return a.type == b.type && a.precision == b.precision &&
	       a.second_precision == b.second_precision;
}

static const struct compare_spec *conversion_of(const struct reference *reference,
						const struct column_comparisons *comparisons)
{
	return comparisons->items[reference->comparisons.items[0]].conversion;
}

static struct compare_spec exact_spec(const struct compare_spec *conversion)
{
	return conversion ? *conversion : (struct compare_spec){ 0 };
}

/* The first comparison gives the tolerance and the abscissa, and each other one a rule if it has a
 * precision of its own.  False if no spec can stand for them. */
static bool make_spec(struct compare_spec *spec, const struct column_comparisons *all,
		      const struct field_indexes *chosen, const struct data_table *data,
		      struct arena *arena)
{
	const struct column_comparison *first = &all->items[chosen->items[0]];
	bool has_all_columns = false;

	*spec = exact_spec(first->conversion);
	spec->format = format_name(data->format);
	spec->ignore_metadata = true;
	set_tolerance(spec, first, arena);
	if (!data->table || !set_abscissa(spec, &first->sampling, data, arena))
		return false;
	for (size_t i = 0; i < chosen->len; i++) {
		const struct column_comparison *comparison = &all->items[chosen->items[i]];
		const struct tolerance own = criterion_tolerance(comparison->criterion);
		const bool is_of_all = !column_is_given(comparison->columns[RESULTS]);
		const char *name =
			is_of_all ? NULL : column_name(data, comparison->columns[RESULTS], arena);

		has_all_columns |= is_of_all;
		if (!is_same_column(comparison->columns[RESULTS], comparison->columns[REFERENCE]) ||
		    (!is_of_all && !name))
			return false;
		if (name && !strings_contain(&spec->columns, name))
			strings_add(arena, &spec->columns, name);
		if (is_same_criterion(comparison->criterion, first->criterion))
			continue;
		if (!name || own.formula == TOLERANCE_RATIO_AND_ABSOLUTE)
			return false;
		VEC_PUSH(
			arena, &spec->tolerance_rules,
			(struct rule_text){ arena_printf(arena, "{COLUMN %s}{ABS %s}{REL %s}", name,
							 precision_text(own.absolute.value, arena),
							 precision_text(own.relative.value, arena)),
					    comparison->at });
	}
	if (has_all_columns)
		spec->columns.len = 0;
	else if (spec->along && !strings_contain(&spec->columns, spec->along))
		strings_add(arena, &spec->columns, spec->along);
	return true;
}

void comparisons_list_standards(struct outputs *out, const struct column_comparisons *comparisons,
				struct arena *arena)
{
	const struct references references = references_of(comparisons, arena);

	for (size_t i = 0; i < references.len; i++) {
		const struct reference *reference = references.items[i];
		struct output *output = ARENA_NEW(arena, struct output);
		struct arena *scratch = arena_new();
		struct data_table data;

		output->name = reference->results;
		output->standard =
			path_clean(arena, path_join(arena, comparisons->folder, reference->name));
		data_table_read(&data, output->standard, conversion_of(reference, comparisons),
				scratch);
		if (make_spec(&output->spec, comparisons, &reference->comparisons, &data, arena))
			VEC_PUSH(arena, out, output);
		arena_free(scratch);
	}
}

/* Other tests may use any column of a reference, and by its number. */
static bool would_lose_columns(const struct data_source *reference,
			       const struct data_source *results)
{
	if (!reference->row)
		return false;
	if (!results->row || results->first_width < reference->first_width)
		return true;
	for (size_t i = 0;
	     reference->legend && !reference->legend->is_data && i < reference->legend->names.len;
	     i++)
		if (!results->legend ||
		    !strings_contain(&results->legend->names, reference->legend->names.items[i]))
			return true;
	return false;
}

/* The next run replaces the results, and cleaning may remove them. */
static int keep_results(struct output *output, const char *path, const struct trial *trial,
			struct error *err)
{
	struct arena *arena = trial->arena;
	const char *folder =
		arena_printf(arena, "%s/ttkit-results/%016" PRIx64, trial->run->directory,
			     hash_more(hash_bytes(slice_of(trial->test->id)), slice_of(path)));
	struct slice text;

	output->actual = trial->earlier ? path : path_join(arena, folder, path_base(path));
	if (trial->earlier)
		return 0;
	if (folder_make(folder, err) < 0 || file_view_regular(&text, path, arena, err) < 0)
		return -1;
	return file_write(output->actual, text, err);
}

/* Whether compare() comes to the test's own verdict under the output's spec. */
static bool gives_same_verdict(const struct output *output, const struct trial *trial,
			       struct arena *scratch)
{
	const struct comparison request = {
		&output->spec, { output->standard }, { output->actual }, .verdict_only = true
	};
	struct difference difference;
	struct error no_verdict;

	return compare(&difference, trial->comparer, &request, scratch, &no_verdict) == 0 &&
	       difference.same == (output->state == OUTPUT_SAME);
}

/* Where no spec can stand for the comparisons, an empty one shows every line that differs. */
static void describe(struct output *output, const struct reference *reference,
		     const struct column_comparisons *comparisons,
		     const struct field_indexes *shown, const struct trial *trial)
{
	struct arena *scratch = arena_new();
	const struct compare_spec *conversion = conversion_of(reference, comparisons);
	struct data_source results = { output->name, output->actual, conversion };
	struct data_table stored;
	const char *refusal = reference->refusal;

	data_table_read(&stored, output->destination, conversion, scratch);
	source_open(&results, scratch);
	if (!make_spec(&output->spec, comparisons, shown, &stored, trial->arena) ||
	    !gives_same_verdict(output, trial, scratch))
		output->spec = exact_spec(conversion);
	if (!refusal && would_lose_columns(&stored.source, &results))
		refusal = "would lose columns";
	if (refusal) {
		output->destination = NULL;
		output->refusal =
			arena_printf(trial->arena, "cannot be approved: %s %s; edit it by hand",
				     reference->name, refusal);
	}
	arena_free(scratch);
}

/* Learning reads texts, whose tolerance passes a value within either amount. */
static bool describe_for_learning(struct output *output, const struct column_comparison *comparison,
				  struct arena *arena)
{
	output->spec = exact_spec(comparison->conversion);
	set_tolerance(&output->spec, comparison, arena);
	output->spec.formula = TOLERANCE_EITHER;
	return comparison->criterion.type <= TEST_RELATIVE_AND_ABSOLUTE;
}

static int note_output(const struct reference *reference,
		       const struct column_comparisons *comparisons,
		       struct finding *const *findings, struct trial *trial, struct error *err)
{
	struct arena *arena = trial->arena;
	const char *results = data_file_path(comparisons, reference->results, arena);
	struct output *output = ARENA_NEW(arena, struct output);
	struct field_indexes failed = { 0 };

	for (size_t i = 0; i < reference->comparisons.len; i++)
		if (findings[reference->comparisons.items[i]]->verdict != VERDICT_PASS)
			VEC_PUSH(arena, &failed, reference->comparisons.items[i]);
	if (!is_regular_file(results))
		return 0;
	*output = (struct output){ reference->results, .store_whole = true,
				   .destination =
					   path_clean(arena, path_join(arena, comparisons->folder,
								       reference->name)) };
	output->standard = is_regular_file(output->destination) ? output->destination : NULL;
	output->state = !output->standard ? OUTPUT_NEW : failed.len ? OUTPUT_DIFFERS : OUTPUT_SAME;
	if (keep_results(output, results, trial, err) < 0)
		return -1;
	if (failed.len == 0 && !trial->run->keeps_all)
		return standard_note(trial, output, NULL, err);
	if (!trial->run->has_no_standards)
		describe(output, reference, comparisons,
			 failed.len ? &failed : &reference->comparisons, trial);
	else if (!describe_for_learning(
			 output, &comparisons->items[reference->comparisons.items[0]], arena))
		return 0;
	if (failed.len > 0)
		findings[failed.items[0]]->output = output;
	const size_t finding_count = trial->result.findings.len;
	const int status = standard_note(trial, output, NULL, err);

	/* The comparisons have findings of their own. */
	trial->result.findings.len = finding_count;
	return status;
}

/* A recheck needs also those results that are not a stored reference's first. */
static int keep_other_results(const struct column_comparisons *comparisons, struct trial *trial,
			      struct error *err)
{
	struct arena *arena = trial->arena;
	struct map kept = { 0 };

	for (size_t i = 0; i < trial->compared.len; i++)
		map_add(arena, &kept, slice_of(trial->compared.items[i]->name));
	for (size_t i = 0; i < comparisons->len; i++) {
		const struct roles roles = roles_of(comparisons, i, arena);

		for (int side = 0; side < SIDE_COUNT && !roles.is_stale; side++) {
			const char *name = path_clean(arena, comparisons->items[i].files[side]);
			const char *path = data_file_path(comparisons, name, arena);

			if (side == roles.stored || !map_add(arena, &kept, slice_of(name)) ||
			    !is_regular_file(path))
				continue;
			struct output *output = ARENA_NEW(arena, struct output);

			output->name = name;
			if (keep_results(output, path, trial, err) < 0)
				return -1;
			VEC_PUSH(arena, &trial->compared, output);
		}
	}
	return 0;
}

int comparisons_note_outputs(const struct column_comparisons *comparisons,
			     struct finding *const *findings, struct trial *trial,
			     struct error *err)
{
	if (!trial->run->directory ||
	    (trial_verdict(trial) == VERDICT_PASS && !trial->run->keeps_all && !trial->earlier))
		return 0;
	const struct references references = references_of(comparisons, trial->arena);

	for (size_t i = 0; i < references.len; i++)
		if (note_output(references.items[i], comparisons, findings, trial, err) < 0)
			return -1;
	return keep_other_results(comparisons, trial, err);
}
