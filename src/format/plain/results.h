/* results.h: hold the results of a plain test against its standards.
 *
 * A result that is a folder gives one output for each file in it, named by its path. */
#ifndef FORMAT_PLAIN_RESULTS_H
#define FORMAT_PLAIN_RESULTS_H

#include "format/plain/test.h"

/* Add the checks and the standards to the plan.  `env` is the program's, or NULL for our own. */
int plain_plan_checks(struct trial *trial, const struct strings *env, struct error *err);

/* As a format's `list_standards`. */
int plain_list_standards(struct outputs *out, struct trial *trial, const struct strings *env,
			 struct error *err);

#endif
