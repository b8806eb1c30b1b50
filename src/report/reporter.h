/* reporter.h: a report that is written while the run goes on.
 *
 * Put a `struct reporter` first in a struct of your own.  Any function may be NULL.  What they are
 * given lasts only for the call. */
#ifndef REPORT_REPORTER_H
#define REPORT_REPORTER_H

#include "model/case.h"
#include "model/result.h"

struct reporter {
	void (*on_start)(struct reporter *self, const struct test_case *test);
	void (*on_result)(struct reporter *self, const struct test_case *test,
			  const struct result *result);
	void (*on_tick)(struct reporter *self); /* several times a second */
	bool wants_order; /* results come in the order of the cases, not as they end */

	/* Unlike the others, this is called in the worker, with what a step came to as it ends. */
	void (*on_step)(const struct reporter *self, const struct finding *finding);
};

struct reporters {
	VEC_OF(struct reporter *);
};

#endif
