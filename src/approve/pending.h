/* pending.h: what is left to approve of one output of a run, given the suite as it is now.
 *
 * A standard must be as the run saw it, or as an approval of some of this output's changes left it.
 * Those approvals are noted beside the run's copy of the standard. */
#ifndef APPROVE_PENDING_H
#define APPROVE_PENDING_H

#include "approve/review.h"
#include "model/result.h"

/* One output of one test. */
struct test_output {
	const struct result *result;
	const struct output *output;
};

struct test_outputs {
	VEC_OF(struct test_output);
};

enum review_basis {
	BASIS_SUITE,
	/* A destination that is not the compared standard does not count. */
	BASIS_SUITE_OVERWRITING,
	BASIS_RUN, /* the run's copy of the standard, whatever has happened since */
};

/* Compare the output afresh.  It has no changes if it was approved before.  Fails if its standard
 * has changed in any other way. */
int pending_review(struct review *out, struct test_output subject, enum review_basis basis,
		   struct comparer *comparer, struct arena *arena, struct error *err);

/* Note that its standard is about to hold `content`, which leaves changes to approve.  If the run
 * directory is read-only, approving those will take another run. */
void pending_note_partial(struct test_output subject, struct slice content, struct arena *arena);

/* Why none of a result's outputs is approved, or NULL.  Naming a test overrules only a crash. */
const char *why_not_approvable(const struct result *result);

#endif
