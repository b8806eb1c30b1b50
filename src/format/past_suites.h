/* past_suites.h: the suites that earlier runs came from, read as they are today. */
#ifndef FORMAT_PAST_SUITES_H
#define FORMAT_PAST_SUITES_H

#include "format/suite.h"
#include "model/record.h"

/* The options of `request` that say how tests are read, not which are chosen, for the run record.
 */
struct strings request_save(const struct suite_request *request, struct arena *arena);

/* All the tests under one root, read with one run's options. */
struct past_suite {
	struct run_context context; /* in which nothing is written */
	struct suite suite;
	struct map by_id;
	const char *problem; /* why some or all tests could not be loaded, or NULL */
};

/* Start with `arena` set and the rest zeroed. */
struct past_suites {
	struct arena *arena;
	VEC_OF(struct past_suite *);
	struct map by_request, by_run;
};

/* Runs with the same root and options share one, which is loaded when it is first asked for. */
const struct past_suite *past_suite_of(struct past_suites *suites, const struct record *run)
	NEVER_NULL;

#endif
