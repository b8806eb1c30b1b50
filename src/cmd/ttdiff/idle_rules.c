#include "base/file.h"
#include "base/path.h"
#include "cmd/ttdiff/job.h"
#include "compare/text/reach.h"

/* False if that cannot be told; the comparison will have said why. */
static bool find_reach(enum certainty *reach, const struct job *job,
		       const struct comparison *comparison)
{
	struct error ignored;

	return raise_to_reach(reach, job->request.typed.tolerance_rules.len, job->comparer,
			      comparison, &ignored) == 0;
}

static bool find_reach_in_file(enum certainty *reach, const struct job *job, const char *name)
{
	struct arena *arena = arena_new();
	struct compare_spec spec = job->spec;
	const struct comparison comparison = {
		.spec = &spec,
		.standard.path = path_join(arena, job->request.standard, name),
		.filtered = job->request.filtered,
	};
	struct error ignored;
	const bool is_told =
		!is_regular_file(comparison.standard.path) ||
		((job->request.rules.stem ||
		  spec_for_stem(&spec, job, stem_of_file(name, arena), arena, &ignored) == 0) &&
		 find_reach(reach, job, &comparison));

	arena_free(arena);
	return is_told;
}

void warn_of_idle_rules(const struct job *job, const struct difference *difference)
{
	const struct rule_texts *typed = &job->request.typed.tolerance_rules;

	if (typed->len == 0)
		return;
	enum certainty *reach = ARENA_ARRAY(job->arena, enum certainty, typed->len);
	bool is_told = job->request.are_folders || find_reach(reach, job, &job->comparison);

	for (size_t i = 0; is_told && i < difference->files.len; i++)
		is_told = find_reach_in_file(reach, job, difference->files.items[i]->name);
	for (size_t i = 0; is_told && i < typed->len; i++)
		if (reach[i] != SURELY)
			warning(AT_LINE("-t", i + 1), "'%s' %s", typed->items[i].text,
				reach[i] == IN_DOUBT ?
					"is in doubt wherever it may apply; see ttkit-rules(5)" :
					"decides no number of the standard");
}
