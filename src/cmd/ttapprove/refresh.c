#include "cmd/ttapprove/refresh.h"

#include <time.h>

#include "base/plural.h"
#include "run/recheck.h"

/* The first records of format 1 do not say with which options their tests were read, so a test of
 * theirs that is not found may belong to a version or a variant. */
static struct result *without_test(struct result *result, const struct past_suite *past,
				   struct arena *arena)
{
	if (!past->problem)
		return result->test_file ? NULL : result;
	struct result *broken = ARENA_NEW(arena, struct result);

	*broken = *result;
	broken->verdict = VERDICT_BROKEN;
	broken->summary = past->problem;
	return broken;
}

struct results refresh_results(const struct results *results, struct past_suites *suites,
			       bool warns)
{
	struct comparer *comparer = comparer_new();
	struct arena *scratch = arena_new();
	struct results fresh = { 0 };

	for (size_t i = 0; i < results->len; i++) {
		struct result *result = results->items[i];

		if (result->outputs.len == 0 && result->baseline.kept.len == 0)
			continue;
		const struct past_suite *past = past_suite_of(suites, result->run);
		struct run_context context = past->context;
		struct trial trial = { .arena = scratch,
				       .run = &context,
				       .test = map_get(&past->by_id, slice_of(result->id)),
				       .comparer = comparer,
				       .earlier = result };

		context.directory = result->run->directory;
		result = trial.test ? recheck_for_approval(&trial, suites->arena) :
				      without_test(result, past, suites->arena);
		if (result)
			VEC_PUSH(suites->arena, &fresh, result);
		else if (warns)
			warning(NOWHERE, "%s is passed over, since it is not in the suite",
				results->items[i]->id);
		arena_reset(scratch);
	}
	secrets_forget();
	arena_free(scratch);
	comparer_free(comparer);
	return fresh;
}

const char *age_text(const struct result *result, struct arena *arena)
{
	static const struct {
		const char *name;
		double seconds;
	} units[] = { { "day", 86400 }, { "hour", 3600 }, { "minute", 60 } };
	const double age = (double)time(NULL) - result->run_started;

	for (size_t i = 0; i < ARRAY_LEN(units); i++)
		if (age >= units[i].seconds)
			return arena_printf(
				arena, "%s ago",
				counted(arena, (size_t)(age / units[i].seconds), units[i].name));
	return "under a minute ago";
}
