#include "cmd/ttrun/approve.h"

#include "format/approval.h"
#include "run/recheck.h"

/* Judge the failures again, since no standard mends a wrong exit status, say. */
static size_t count_mended(const struct session *session, const struct results *failed)
{
	const struct cases *cases = &session->suite.cases;
	struct arena *arena = session->settings.arena, *scratch = arena_new();
	struct run_context context = session->settings.run.context;
	struct comparer *comparer = comparer_new_in(arena);
	struct map by_id = { 0 };
	size_t count = 0;

	context.program_root = context.root;
	context.writes_nothing = true;
	for (size_t i = 0; i < failed->len; i++)
		map_put(arena, &by_id, slice_of(failed->items[i]->id), failed->items[i]);
	for (size_t i = 0; i < cases->len; i++) {
		struct trial trial = { .arena = scratch,
				       .run = &context,
				       .test = cases->items[i],
				       .comparer = comparer,
				       .earlier = map_get(&by_id, slice_of(cases->items[i]->id)) };

		if (trial.earlier && trial.earlier->verdict == VERDICT_FAIL &&
		    has_kept_outputs(trial.earlier)) {
			recheck_kept(&trial);
			count += trial.result.verdict == VERDICT_PASS;
		}
		arena_reset(scratch);
	}
	secrets_forget();
	arena_free(scratch);
	return count;
}

int approve_session(struct session *session, struct error *err)
{
	struct record *record = ARENA_NEW(session->settings.arena, struct record);
	struct results failed = { 0 };
	size_t *verdicts = session->totals.verdicts;

	if (session->totals.was_interrupted)
		return error_set(err, NOWHERE, "the run was interrupted, so nothing is approved");
	if (session_record(record, session, err) < 0)
		return -1;
	for (size_t i = 0; i < record->results.len; i++)
		if (record->results.items[i]->verdict >= VERDICT_FAIL)
			VEC_PUSH(session->settings.arena, &failed, record->results.items[i]);
	if (approve_after_run(record, &failed, false, session->settings.arena, err) < 0)
		return -1;
	const size_t mended = count_mended(session, &failed);

	verdicts[VERDICT_FAIL] -= mended;
	verdicts[VERDICT_PASS] += mended;
	return 0;
}
