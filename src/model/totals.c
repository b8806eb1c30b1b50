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

static void write_count(FILE *out, size_t count, const char *what)
{
	if (count)
		fprintf(out, ", %zu %s", count, what);
}

void totals_write(FILE *out, const struct run_totals *totals)
{
	fprintf(out, "%zu passed", totals->verdicts[VERDICT_PASS]);
	if (totals->flaky)
		fprintf(out, " (%zu flaky)", totals->flaky);
	fprintf(out, ", %zu failed", totals->verdicts[VERDICT_FAIL]);
	write_count(out, totals->verdicts[VERDICT_BROKEN], "broken");
	write_count(out, totals->verdicts[VERDICT_KNOWN], "known");
	write_count(out, totals->verdicts[VERDICT_SKIP], "skipped");
	write_count(out, totals->unfinished, "not run");
}
