#include "cmd/ttrun/apply.h"

#include "approve/settings_edit.h"
#include "base/plural.h"
#include "cmd/ttrun/operands.h"
#include "report/difference/edit.h"
#include "run/recheck.h"

/* `trial` has been rechecked, so its outputs have today's specs. */
static int try_pass(const struct expected_pass *pass, const struct trial *trial, struct error *err)
{
	const struct output *output = result_written(&trial->result, pass->name);
	struct difference difference;

	if (!output)
		return error_set(err, NOWHERE, "%s: %s", pass->test,
				 trial->result.summary ? trial->result.summary : "is not compared");
	const struct comparison comparison = { &output->spec, pass->standard, pass->actual,
					       .verdict_only = true };

	if (compare(&difference, trial->comparer, &comparison, trial->arena, err) < 0)
		return -1;
	if (difference.same)
		return 0;
	return error_set(err, NOWHERE, "%s of %s still differs, since another setting wins",
			 pass->name, pass->test);
}

static int try_passes(const struct suite *suite, const struct repeat *run,
		      const struct expected_passes *passes, struct error *err)
{
	struct arena *arena = suite->arena, *scratch = arena_new();
	struct comparer *comparer = comparer_new_in(arena);
	struct run_context context = run->context;
	struct trial trial = { 0 };
	struct map tests = { 0 };

	arena_adopt(arena, scratch);
	context.writes_nothing = true;
	context.program_root = context.root;
	for (size_t i = 0; i < suite->cases.len; i++)
		map_put(arena, &tests, slice_of(suite->cases.items[i]->id), suite->cases.items[i]);
	for (size_t i = 0; i < passes->len; i++) {
		const struct expected_pass *pass = &passes->items[i];
		const struct test_case *test = map_get(&tests, slice_of(pass->test));

		if (!test)
			return error_set(err, NOWHERE, "%s can no longer be loaded", pass->test);
		if (test != trial.test) {
			arena_reset(scratch);
			trial = (struct trial){ scratch, &context, test, .comparer = comparer,
						.earlier = repeat_result(run, pass->test) };
			recheck_kept(&trial);
		}
		if (try_pass(pass, &trial, err) < 0)
			return -1;
	}
	return 0;
}

static int check_edit(const struct session *session, const struct repeat *run,
		      const struct expected_passes *passes, struct error *err)
{
	struct settings settings = session->settings;
	struct suite suite;

	if (operands_load(&suite, &settings, err) < 0)
		return -1;
	if (suite.problems.len > session->suite.problems.len)
		return error_set(err, NOWHERE, "%s", suite.problems.items[suite.problems.len - 1]);
	return try_passes(&suite, run, passes, err);
}

static int apply(const struct session *session, const struct proposed_settings *proposed,
		 const struct repeat *run, const struct expected_passes *passes, struct error *err)
{
	const struct settings *settings = &session->settings;
	struct arena *arena = settings->arena;
	struct settings_edit edit;

	if (settings_edit_make(&edit, proposed, settings->request.root, arena, err) < 0 ||
	    settings_edit_write(&edit, err) < 0)
		return -1;
	for (size_t i = 0; i < edit.len; i++)
		edit_write(stdout, edit.items[i].where, edit.items[i].before, edit.items[i].after,
			   settings->palette, arena);
	if (check_edit(session, run, passes, err) < 0)
		return settings_edit_undo(&edit, err) < 0 ?
			       -1 :
			       error_set(err, NOWHERE, "%s; so no file is changed", err->message);
	if (edit.len == 0)
		puts("# No file is changed.");
	else
		printf("# Changed %s, and checked the result with %s.\n",
		       counted(arena, edit.len, "file"), counted(arena, passes->len, "comparison"));
	return 0;
}

int settings_offer(const struct session *session, const struct proposed_settings *settings,
		   const struct repeat *run, const struct expected_passes *passes,
		   struct error *err)
{
	struct arena *arena = session->settings.arena;
	struct proposed_settings left = { 0 };

	for (size_t i = 0; i < settings->len; i++)
		if (settings->items[i].proposals.len > 0 &&
		    (!session->settings.applies || !place_is_editable(&settings->items[i].place)))
			VEC_PUSH(arena, &left, settings->items[i]);
	if (session->settings.applies && apply(session, settings, run, passes, err) < 0)
		return -1;
	if (session->settings.applies && left.len > 0)
		puts("# Only ttkit.rules and config files are edited, so these are left to you:");
	proposed_settings_write(stdout, &left, arena);
	return (int)left.len;
}
