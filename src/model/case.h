/* case.h: a test, whatever format it was written in.
 *
 * Loading a suite gives only this much for each test, so that large suites load quickly.  The
 * worker that runs a case asks it for its plan. */
#ifndef MODEL_CASE_H
#define MODEL_CASE_H

#include "base/error.h"
#include "base/string_list.h"

struct trial;

/* What the scheduler must respect. */
struct needs {
	unsigned cores; /* 0 means 1 */
	bool alone;
	const char *lock; /* cases with the same lock run one at a time, in order; or NULL */
	struct strings after; /* ids that run first if they are chosen too */
	struct strings members; /* ids that are chosen with this case, which sees their results */
};

struct test_case {
	const char *id;
	const char *format; /* the name of its reader */
	struct location at;
	const char *description; /* may be NULL */
	const char *sandbox; /* unique, and relative to the run directory; NULL for none */
	const struct needs *needs; /* NULL for none */
	const char *skip_reason; /* if not NULL, it is not run */
	const char *broken_reason; /* likewise */
	const struct strings *skipped_commands; /* for reports that list them; may be NULL */
	bool is_differential; /* --against runs it */

	/* Fill in `trial->plan`, from `trial->arena`.  Failing makes the case broken.  It leaves
	 * the file system as it is, so that a plan can be inspected without being carried out. */
	int (*make_plan)(struct trial *trial, struct error *err);
	void *source; /* the reader's own; each worker has a copy, in which it may keep caches */
};

struct cases {
	VEC_OF(struct test_case *);
};

#endif
