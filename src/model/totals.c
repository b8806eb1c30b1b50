#include "model/totals.h"

void totals_add(struct run_totals *totals, const struct result *result)
{
	bool is_approvable = false;

	for (size_t i = 0; i < result->outputs.len; i++)
		is_approvable |= result->outputs.items[i]->state != OUTPUT_SAME &&
				 result->outputs.items[i]->destination;
	totals->verdicts[result->verdict]++;
	totals->flaky += result->is_flaky;
	totals->approvable += is_approvable && result->verdict == VERDICT_FAIL &&
			      !result->was_cut_short && !result->has_crashed;
	for (unsigned kind = 0; kind < NOTICE_KIND_COUNT; kind++)
		totals->notices[kind] += (result->notices >> kind) & 1;
	totals->assertions_passed += result->assertions_passed;
	totals->assertions_failed += result->assertions_failed;
}

enum status run_status(const struct run_totals *totals)
{
	if (totals->verdicts[VERDICT_BROKEN] || totals->was_interrupted || totals->unfinished)
		return STATUS_TROUBLE;
	return totals->verdicts[VERDICT_FAIL] ? STATUS_DIFFERENT : STATUS_SAME;
}
