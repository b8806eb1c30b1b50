/* totals.h: a run's results, counted. */
#ifndef MODEL_TOTALS_H
#define MODEL_TOTALS_H

#include <stdio.h>

#include "model/notice.h"
#include "model/result.h"

struct run_totals {
	size_t verdicts[VERDICT_COUNT];
	size_t flaky;
	size_t approvable; /* failures that have an output to approve */
	size_t unfinished; /* cases left without a result by an interrupt */
	size_t notices[NOTICE_KIND_COUNT]; /* how many tests have one of each kind */
	size_t assertions_passed, assertions_failed;
	bool was_interrupted;
	double seconds;
};

void totals_add(struct run_totals *totals, const struct result *result);

/* "3 passed, 1 failed", and the other counts that are not 0. */
void totals_write(FILE *out, const struct run_totals *totals);

/* The exit status that the worst result calls for; an interrupt is trouble. */
enum status run_status(const struct run_totals *totals);

#endif
