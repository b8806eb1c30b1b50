#include "format/check/checks/comparison.h"

#include <sys/stat.h>

#include "base/file.h"
#include "base/machine.h"
#include "base/path.h"
#include "compare/spec.h"
#include "format/check/checks/findings.h"
#include "format/check/checks/freshness.h"
#include "format/check/checks/match.h"
#include "format/check/checks/plots.h"
#include "format/check/checks/references.h"

struct matches {
	VEC_OF(struct match *);
};

/* A data file.  Files that comparisons link, however remotely, are a group that is read in step. */
struct linked_file {
	struct data_source source;
	struct linked_file *link; /* towards the first of its group; NULL in that one */
	struct matches matches; /* of the group, in its first */
};

struct sources {
	VEC_OF(struct data_source *);
};

/* What a comparison came to, once its files are gone. */
struct conclusion {
	struct difference difference;
	bool is_broken;
	const char *detail, *advice;
	struct strings warnings;
	struct plots plots;
	double seconds;
};

static bool needs_curves(const struct column_comparison *comparison)
{
	return comparison->criterion.type == TEST_AREA ||
	       (comparison->sampling.interpolates &&
		column_is_given(comparison->sampling.abscissa));
}

static int match_start(struct match *match, struct error *err)
{
	const struct column_comparison *comparison = match->comparison;

	for (int side = 0; side < SIDE_COUNT; side++) {
		const struct data_source *source = match->sources[side];

		if (source->trouble)
			return error_set(err, NOWHERE, "%s", source->trouble);
		if ((column_is_given(comparison->columns[side]) &&
		     accessor_bind(&match->values[side], source, comparison->columns[side], err) <
			     0) ||
		    (column_is_given(comparison->sampling.abscissa) &&
		     accessor_bind(&match->abscissae[side], source, comparison->sampling.abscissa,
				   err) < 0))
			return -1;
	}
	/* One side may be a constant; two would compare nothing. */
	if (accessor_refuse_constant(&match->abscissae[RESULTS], err) < 0 ||
	    accessor_refuse_constant(&match->abscissae[REFERENCE], err) < 0 ||
	    (accessor_refuse_constant(&match->values[REFERENCE], err) < 0 &&
	     accessor_refuse_constant(&match->values[RESULTS], err) < 0))
		return -1;
	if (needs_curves(comparison) && curves_keep(match, err) < 0)
		return -1;
	if (comparison->criterion.type == TEST_AREA)
		return 0;
	match->tally = pair_tally_for(comparison->criterion, match->arena);
	match->tally.watcher = match->watcher;
	return rows_compare_legends(match, err);
}

/* Compare the current rows, and leave out of `live` the matches that have no more to compare. */
static void compare_current_rows(struct matches *live)
{
	size_t kept = 0;
	struct error err;

	for (size_t i = 0; i < live->len; i++) {
		struct match *match = live->items[i];

		if (!match->sources[RESULTS]->row || !match->sources[REFERENCE]->row)
			continue;
		if (rows_compare(match, &err) < 0)
			match->trouble = arena_strdup(match->arena, err.message);
		else
			live->items[kept++] = match;
	}
	live->len = kept;
}

static void advance_all(struct sources *live)
{
	size_t kept = 0;

	for (size_t i = 0; i < live->len; i++) {
		if (live->items[i]->row) {
			source_advance(live->items[i]);
			live->items[kept++] = live->items[i];
		}
	}
	live->len = kept;
}

static void read_group(const struct matches *group, struct arena *arena)
{
	struct sources sources = { 0 };
	struct matches live = { 0 };
	struct error err;

	for (size_t i = 0; i < group->len; i++) {
		struct match *match = group->items[i];

		for (int side = 0; side < SIDE_COUNT; side++) {
			if (!match->sources[side]->arena) {
				source_open(match->sources[side], arena);
				VEC_PUSH(arena, &sources, match->sources[side]);
			}
		}
		match->arena = arena;
		if (match_start(match, &err) < 0)
			match->trouble = arena_strdup(arena, err.message);
		else if (!needs_curves(match->comparison))
			VEC_PUSH(arena, &live, match);
	}
	while (sources.len > 0) {
		compare_current_rows(&live);
		advance_all(&sources);
	}
}

static const char *column_text(struct column_ref column, struct arena *arena)
{
	return column.text ? column.text : arena_printf(arena, "%zu", column.number);
}

static const char *columns_text(const struct column_comparison *comparison, struct arena *arena)
{
	const char *first = column_text(comparison->columns[RESULTS], arena);
	const char *second = column_text(comparison->columns[REFERENCE], arena);

	if (!column_is_given(comparison->columns[RESULTS]))
		return "all columns";
	return strcmp(first, second) == 0 ?
		       arena_printf(arena, "column '%s'", first) :
		       arena_printf(arena, "column '%s' against '%s'", first, second);
}

static int match_finish(struct conclusion *out, struct buffer *detail, struct match *match,
			struct arena *arena, struct error *err)
{
	struct data_source *const *sources = match->sources;

	if (match->trouble)
		return error_set(err, NOWHERE, "%s", match->trouble);
	for (int side = 0; side < SIDE_COUNT; side++)
		if (sources[side]->trouble)
			return error_set(err, NOWHERE, "%s", sources[side]->trouble);
	if (match->comparison->criterion.type == TEST_AREA)
		return area_judge(&out->difference, detail, match, err);
	if (needs_curves(match->comparison) ? curves_interpolate(match, err) < 0 :
					      rows_finish(match, sources[RESULTS]->row_count,
							  sources[REFERENCE]->row_count, err) < 0)
		return -1;
	pair_tally_difference(&out->difference, &match->tally,
			      columns_text(match->comparison, arena), arena);
	if (!out->difference.same)
		out->advice = failure_advice(&match->tally.noise, match->tally.scale,
					     match->comparison, arena);
	pair_tally_describe(detail, &match->tally, sources[RESULTS]->name);
	return 0;
}

static struct strings warnings_of(const struct match *match, struct arena *arena)
{
	const struct data_source *results = match->sources[RESULTS];
	struct strings warnings = { 0 };

	for (size_t i = 0; i < match->warnings.len; i++)
		strings_add(arena, &warnings, arena_strdup(arena, match->warnings.items[i]));
	if (match->comparison->sampling.interpolates && !needs_curves(match->comparison))
		strings_add(arena, &warnings,
			    "@Interpolation has no 'using', so rows are compared in order");
	if (match->tally.nan_count > 0)
		strings_add(arena, &warnings,
			    arena_printf(arena, "%zu of the values are NaN in both files",
					 match->tally.nan_count));
	if (results->row_count > 0 && results->ambiguous_count == results->row_count)
		strings_add(
			arena, &warnings,
			arena_printf(
				arena,
				"%s: rows such as 1,5 are read as two whole numbers, not as one "
				"with a decimal comma; a legend would settle it",
				results->name));
	return warnings;
}

static struct conclusion conclude(struct match *match, struct arena *arena)
{
	struct conclusion conclusion = { 0 };
	struct buffer detail = { 0 };
	struct error err;

	if (match_finish(&conclusion, &detail, match, arena, &err) < 0)
		buffer_add_string(&detail, err.message);
	else if (!conclusion.difference.same && match->has_two_readings)
		buffer_add_string(
			&detail,
			"\na column's number may count cells, or also commas and other marks as in tfel-check, so both columns were compared; give the column's name to choose one");
	conclusion.detail = buffer_finish(&detail, arena).ptr;
	conclusion.is_broken = match->sources[RESULTS]->has_conversion_failed ||
			       match->sources[REFERENCE]->has_conversion_failed;
	conclusion.warnings = warnings_of(match, arena);
	return conclusion;
}

static struct linked_file *file_named(struct map *files,
				      const struct column_comparisons *comparisons,
				      const struct column_comparison *comparison, int side,
				      struct arena *arena)
{
	const char *name = comparison->files[side];
	const char *command = comparison->conversion ? comparison->conversion->through : "";
	const char *path = data_file_path(comparisons, name, arena);
	struct stat status;
	const struct slice key =
		slice_of(stat(path, &status) < 0 ?
				 path :
				 arena_printf(arena, "%jx:%jx %s", (uintmax_t)status.st_dev,
					      (uintmax_t)status.st_ino, command));
	struct linked_file *file = map_get(files, key);

	if (!file) {
		file = ARENA_NEW(arena, struct linked_file);
		file->source = (struct data_source){ name, path, comparison->conversion };
		map_put(arena, files, key, file);
	}
	return file;
}

static struct linked_file *group_of(struct data_source *source)
{
	struct linked_file *file = (struct linked_file *)source;

	for (; file->link; file = file->link)
		if (file->link->link)
			file->link = file->link->link;
	return file;
}

static struct match *link_files(const struct column_comparisons *comparisons, struct arena *arena)
{
	struct match *matches = ARENA_ARRAY(arena, struct match, comparisons->len);
	struct map files = { 0 };

	for (size_t i = 0; i < comparisons->len; i++) {
		struct match *match = &matches[i];

		match->comparison = &comparisons->items[i];
		for (int side = 0; side < SIDE_COUNT; side++)
			match->sources[side] =
				&file_named(&files, comparisons, match->comparison, side, arena)
					 ->source;
		if (group_of(match->sources[RESULTS]) != group_of(match->sources[REFERENCE]))
			group_of(match->sources[RESULTS])->link =
				group_of(match->sources[REFERENCE]);
	}
	for (size_t i = 0; i < comparisons->len; i++) {
		struct linked_file *group = group_of(matches[i].sources[RESULTS]);

		VEC_PUSH(arena, &group->matches, &matches[i]);
	}
	return matches;
}

/* Make it ready to be compared once more.  False if its files cannot be read twice. */
static bool match_rewind(struct match *match)
{
	*match = (struct match){ match->comparison,
				 { match->sources[RESULTS], match->sources[REFERENCE] } };
	for (int side = 0; side < SIDE_COUNT; side++) {
		struct data_source *source = match->sources[side];

		*source = (struct data_source){ source->name, source->path, source->conversion };
	}
	return is_regular_file(match->sources[RESULTS]->path) &&
	       is_regular_file(match->sources[REFERENCE]->path);
}

/* The comparisons that failed are made again for their plots, so that a pass gathers nothing. */
static void plot_group(struct conclusion *conclusions, const struct match *all,
		       const struct matches *group, struct arena *arena)
{
	struct arena *scratch = arena_new();
	struct matches failed = { 0 };

	for (size_t i = 0; i < group->len; i++) {
		struct match *match = group->items[i];
		const struct difference *difference = &conclusions[match - all].difference;
		const bool is_area = match->comparison->criterion.type == TEST_AREA;

		if ((is_area ? !difference->same : difference->values.total > 0) &&
		    match_rewind(match)) {
			match_start_plots(match, scratch);
			VEC_PUSH(scratch, &failed, match);
		}
	}
	read_group(&failed, scratch);
	for (size_t i = 0; i < failed.len; i++) {
		struct conclusion *first = &conclusions[failed.items[i] - all];

		if (conclude(failed.items[i], scratch).difference.values.total ==
		    first->difference.values.total)
			first->plots = match_plots(failed.items[i], arena);
	}
	arena_free(scratch);
}

/* `conclusions[i]` is for `all[i]`. */
static void compare_group(struct conclusion *conclusions, const struct match *all,
			  const struct matches *group, struct arena *arena)
{
	struct arena *scratch = arena_new();
	const double start = clock_seconds();

	read_group(group, scratch);
	for (size_t i = 0; i < group->len; i++)
		conclusions[group->items[i] - all] = conclude(group->items[i], arena);
	const double share = (clock_seconds() - start) / (double)group->len;

	for (size_t i = 0; i < group->len; i++)
		conclusions[group->items[i] - all].seconds = share;
	arena_free(scratch);
}

static struct finding *add_findings(struct trial *trial, size_t number,
				    const struct column_comparison *comparison,
				    const struct conclusion *conclusion)
{
	struct finding *finding =
		trial_find(trial,
			   conclusion->difference.same ? VERDICT_PASS :
			   conclusion->is_broken       ? VERDICT_BROKEN :
							 VERDICT_FAIL,
			   "'%s' and '%s', %s", comparison->files[RESULTS],
			   comparison->files[REFERENCE], columns_text(comparison, trial->arena));

	finding->name = arena_printf(trial->arena, "Compare-%zu", number);
	finding->at = comparison->at;
	finding->detail = conclusion->detail;
	finding->seconds = conclusion->seconds;
	finding->is_repeatable = !conclusion->is_broken;
	finding->advice = conclusion->advice;
	finding->plots = conclusion->difference.same ? NULL : &conclusion->plots;
	if (conclusion->difference.same)
		trial->result.tolerance_used = MAX(
			trial->result.tolerance_used,
			trial->run->measures_tolerance ? conclusion->difference.tolerance_used : 0);
	else if (conclusion->difference.values.total > 0)
		finding->difference = &conclusion->difference;
	for (size_t i = 0; i < conclusion->warnings.len; i++)
		trial_warn(trial, comparison->at, "%s: %s", finding->name,
			   conclusion->warnings.items[i]);
	return finding;
}

static void refuse_stale(struct conclusion *conclusion,
			 const struct column_comparisons *comparisons, size_t index,
			 struct arena *arena)
{
	const struct roles roles = roles_of(comparisons, index, arena);
	const char *results = comparisons->items[index].files[other_side(roles.stored)];

	if (roles.is_link)
		*conclusion = (struct conclusion){
			.is_broken = true,
			.detail = arena_printf(
				arena,
				"'%s' and its reference '%s' are links to one file, so the comparison proves nothing",
				results, comparisons->items[index].files[roles.stored])
		};
	else if (roles.is_stale && comparisons->earlier)
		*conclusion = (struct conclusion){
			.detail = "the run kept no results for this comparison; run the test again"
		};
	else if (roles.is_stale && file_exists(path_join(arena, comparisons->folder, results)))
		*conclusion = (struct conclusion){
			.detail = arena_printf(
				arena,
				"no command wrote '%s' in this run, so it holds the results of an earlier one",
				results)
		};
	if (roles.has_overwritten_reference)
		*conclusion = (struct conclusion){
			.is_broken = true,
			.detail = arena_printf(
				arena,
				"a command changed the reference '%s', so it proves nothing; if the test is meant to write it, list it in @CleanFiles",
				comparisons->items[index].files[REFERENCE])
		};
}

static int prepare(const struct check *check, struct trial *trial, struct error *err)
{
	(void)err;
	if (trial->plan.steps.len > 0)
		freshness_prepare(check->data, trial->arena);
	return 0;
}

static int run(const struct check *check, struct trial *trial, struct error *err)
{
	const struct column_comparisons *comparisons = check->data;
	struct match *matches = link_files(comparisons, trial->arena);
	struct conclusion *conclusions =
		ARENA_ARRAY(trial->arena, struct conclusion, comparisons->len);
	struct finding **findings = ARENA_ARRAY(trial->arena, struct finding *, comparisons->len);

	for (size_t i = 0; i < comparisons->len; i++) {
		if (!conclusions[i].detail) {
			const struct matches *group =
				&group_of(matches[i].sources[RESULTS])->matches;

			compare_group(conclusions, matches, group, trial->arena);
			if (trial->run->directory && !trial->run->has_no_standards)
				plot_group(conclusions, matches, group, trial->arena);
		}
		refuse_stale(&conclusions[i], comparisons, i, trial->arena);
		findings[i] = add_findings(trial, i + 1, &comparisons->items[i], &conclusions[i]);
	}
	return comparisons_note_outputs(comparisons, findings, trial, err);
}

const struct check_type comparison_check = { .run = run, .prepare = prepare, .only_reads = true };
