/* advice.h: whether the values that fail a @Test are noise, and the statements that pass them. */
#ifndef FORMAT_CHECK_CHECKS_ADVICE_H
#define FORMAT_CHECK_CHECKS_ADVICE_H

#include "advise/noise.h"
#include "advise/wording.h"
#include "format/check/checks/comparison.h"

/* The failing pairs so far.  Start with only `arena` set. */
struct failure_noise {
	struct arena *arena;
	double largest_whole; /* among the values of the reference; the caller keeps it */
	struct noise *judged; /* NULL until some have been */
	struct {
		VEC_OF(struct failing_pair);
	} waiting; /* for the scale of the reference to be known */
};

/* `scale` is the largest magnitude so far among the values of the reference. */
void failure_noise_add(struct failure_noise *noise, double result, double reference,
		       unsigned long line, double scale);

const char *failure_advice(struct failure_noise *noise, double scale,
			   const struct column_comparison *comparison, struct arena *arena);

/* For --learn: how to word a tolerance that is to replace the one in the spec of `output`. */
struct setting_place check_place_of(const struct test_case *test, const struct output *output,
				    const char *root, struct arena *arena);

#endif
