#include "cmd/ttrun/approve.h"

#include "format/approval.h"

/* A wrong exit status, say, is not mended by any standard. */
static bool fails_only_by_outputs(const struct result *result)
{
	for (size_t i = 0; i < result->findings.len; i++)
		if (result->findings.items[i]->verdict >= VERDICT_FAIL &&
		    !result->findings.items[i]->output)
			return false;
	return result->verdict == VERDICT_FAIL && !why_not_approvable(result);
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
	for (size_t i = 0; i < failed.len; i++) {
		const bool is_mended = fails_only_by_outputs(failed.items[i]);

		verdicts[VERDICT_FAIL] -= is_mended;
		verdicts[VERDICT_PASS] += is_mended;
	}
	return 0;
}
