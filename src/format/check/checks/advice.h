/* advice.h: whether the values that fail a @Test are noise, and the statements that pass them. */
#ifndef FORMAT_CHECK_CHECKS_ADVICE_H
#define FORMAT_CHECK_CHECKS_ADVICE_H

#include "advise/advice/noise.h"
#include "advise/wording.h"
#include "format/check/checks/comparison.h"

/* What the failing pairs so far have in common.  A zeroed one has seen none. */
struct failure_noise {
	bool is_real; /* some pair is no noise */
	struct need need; /* names the kinds */
	double absolute, relative; /* the precisions that pass them, as a .check file measures */
	double near_zero[SIDE_COUNT]; /* the pair of `absolute`, which is judged at the end */
};

void failure_noise_add(struct failure_noise *noise, double result, double reference);

/* `scale` is the largest magnitude among all the values of the reference that were compared. */
const char *failure_advice(const struct failure_noise *noise, double scale,
			   const struct column_comparison *comparison, struct arena *arena);

/* For --learn: how to word a tolerance that is to replace the one in the spec of `output`. */
struct setting_place check_place_of(const struct test_case *test, const struct output *output,
				    const char *root, struct arena *arena);

#endif
