/* attempt.h: carry out one case, in a process that supervises its programs. */
#ifndef RUN_ATTEMPT_H
#define RUN_ATTEMPT_H

#include "run/echo.h"
#include "run/run.h"
#include "run/sandbox.h"

/* What a worker keeps from case to case. */
struct worker_context {
	const struct run_options *options;
	struct comparer *comparer;
	struct spare *spare;
	struct echo *echo; /* NULL unless output is streamed */
};

/* Run the case, as often as retries and its known bugs ask.  The result lives in `arena`. */
const struct result *case_run(const struct worker_context *worker, const struct test_case *test,
			      struct results members, struct arena *arena);

#endif
