/* known_bugs.h: recognise a failure that is known, and have the test run again if
 * its entry asks. */
#ifndef FORMAT_TEXTTEST_CHECKS_KNOWN_BUGS_H
#define FORMAT_TEXTTEST_CHECKS_KNOWN_BUGS_H

#include "config/config.h"
#include "format/texttest/checks/results.h"

struct known_bug {
	struct location at;
	const char *stems; /* a glob, "brief_text" or "free_text" */
	struct strings patterns; /* at least one; they match lines in this order */
	struct strings hosts; /* none for any */
	bool uses_regexes;
	bool on_absence, on_identical, on_success;
	bool ignores_other_errors;

	const char *brief, *full; /* with both empty, it cancels the matches from itself on */
	const char *tracker; /* or NULL */
	bool is_internal_error;
	long priority;
	long reruns;
	bool only_reruns, allows_failed_reruns;
};

struct known_bugs {
	VEC_OF(const struct known_bug *);
};

/* The check must follow that of `results`. */
void known_bugs_plan(struct trial *trial, struct known_bugs bugs, const struct result_set *results,
		     const struct config *config);

#endif
