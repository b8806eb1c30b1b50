/* idle.h: name the tolerances and tolerance rules of config files that apply to nothing.
 *
 * Such a setting may be a tight one that was mistyped, and then leaves a looser one in force.  Only
 * the standards are read, and only until every setting has been seen to apply. */
#ifndef FORMAT_IDLE_H
#define FORMAT_IDLE_H

#include "config/config.h"

struct suite;
struct run_context;

struct watched_config {
	const struct config
		*config; /* a setting that an earlier one has too counts as that one's */
	const char *folder; /* a file outside it may serve other suites too */
	struct strings
		declared; /* globs for the results that exist even if they have no standard */
	bool is_partial; /* not all the tests that it applies to were loaded */
};

struct watched_configs {
	VEC_OF(struct watched_config);
};

/* Warn of each idle setting of the suite's watched configs.  One whose stem is a near miss of a
 * result's becomes a problem of the suite.  If some tests are left out, here (`is_partial`) or in
 * loading, a setting may be theirs; then the whole suite is loaded to judge a near miss, and
 * without one nothing is named. */
void name_idle_settings(struct suite *suite, const struct run_context *run, bool is_partial);

#endif
