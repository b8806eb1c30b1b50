#include "format/texttest/checks/results.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/map.h"
#include "base/path.h"
#include "base/utf8.h"
#include "format/texttest/checks/sandbox.h"

/* Returns 1, 0 or -1.  Only a version's file can hide another, so on the way to a pass the plain
 * `STEM.APP` is not read a second time. */
static int is_absence_marker(const struct trial *trial, const char *standard, const char *actual,
			     struct error *err)
{
	struct slice text, line;

	if (actual && strcmp(path_base(standard), path_base(actual)) == 0)
		return 0;
	if (file_view(&text, standard, trial->arena, err) < 0)
		return -1;
	return slice_next_line(&text, &line) && slice_is(trim(line), ABSENCE_MARKER);
}

/* Either `actual` or `standard` may be NULL. */
static int compare_result(struct trial *trial, struct result_set *set, const char *stem,
			  const char *actual, const struct standard *standard, struct error *err)
{
	const int is_hidden = standard ? is_absence_marker(trial, standard->path, actual, err) : 0;
	const bool has_standard = standard && !is_hidden;
	struct output *output = ARENA_NEW(trial->arena, struct output);

	if (is_hidden < 0)
		return -1;
	if (is_hidden && !actual)
		return 0;
	*output = (struct output){ .name = stem,
				   .actual = actual,
				   .standard = has_standard ? standard->path : NULL };
	if (set->describe(set->context, output, err) < 0)
		return -1;
	if (is_hidden)
		output->absence_text = ABSENCE_MARKER "\n";
	if (standard_check_among(&set->extent, trial, output,
				 has_standard ? &standard->alternatives : NULL, err) < 0)
		return -1;
	VEC_PUSH(trial->arena, &set->compared, output);
	return 0;
}

/* A result that cannot be compared does not keep the others from being compared. */
static void check_result(struct trial *trial, struct result_set *set, const char *stem,
			 const char *actual, const struct standard *standard)
{
	struct error err;

	if (compare_result(trial, set, stem, actual, standard, &err) < 0)
		trial_find(trial, VERDICT_BROKEN, "%s", err.message)->name = stem;
}

static int check_results(const struct check *check, struct trial *trial, struct error *err)
{
	struct result_set *set = check->data;
	struct arena *arena = trial->arena;
	const size_t standard_count = trial->run->has_no_standards ? 0 : set->standards.len;
	struct map standards = { 0 }, written = { 0 };
	struct entries entries;

	/* A result that could not be collated must not look missing, or approval
	 * would delete it. */
	if (!program_has_run(trial) || trial_verdict(trial) == VERDICT_BROKEN)
		return 0;
	if (folder_list(&entries, trial->sandbox, arena, err) < 0)
		return -1;
	for (size_t i = 0; i < standard_count; i++)
		map_put(arena, &standards, slice_of(set->standards.items[i].stem),
			&set->standards.items[i]);
	for (size_t i = 0; i < entries.len; i++) {
		const char *name = entries.items[i].name;

		if (name[0] == '.' || !is_result_name(name, set->application))
			continue;
		const char *stem = path_stem(arena, name);
		const char *path = path_join(arena, trial->sandbox, name);

		if (!map_add(arena, &written, slice_of(stem)))
			trial_find(trial, VERDICT_BROKEN,
				   "'%s' is a second result with the stem '%s'", name, stem)
				->name = stem;
		else if (entries.items[i].kind != ENTRY_FILE && !is_regular_file(path))
			trial_find(trial, VERDICT_BROKEN, "the result '%s' is not a regular file",
				   name)
				->name = stem;
		else
			check_result(trial, set, stem, path, map_get(&standards, slice_of(stem)));
	}
	for (size_t i = 0; i < standard_count; i++) {
		const struct standard *standard = &set->standards.items[i];

		if (!map_get(&written, slice_of(standard->stem)))
			check_result(trial, set, standard->stem, NULL, standard);
	}
	if (set->extent == COMPARED_NOTHING_LEFT)
		trial_notice(trial, NOTICE_NOTHING_COMPARED,
			     "the rules leave nothing of its standards");
	return 0;
}

void results_plan(struct trial *trial, struct result_set *set)
{
	static const struct check_type type = { .run = check_results,
						.follows_bad_step = true,
						.only_reads = true };

	VEC_PUSH(trial->arena, &trial->plan.checks,
		 (struct check){ .type = &type, .name = "results", .data = set });
}
