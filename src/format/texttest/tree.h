/* tree.h: follow an application's testsuite files down to its tests. */
#ifndef FORMAT_TEXTTEST_TREE_H
#define FORMAT_TEXTTEST_TREE_H

#include "format/texttest/selection.h"

/* What the walks of one run find out about its command line. */
struct tree_report {
	struct strings paths; /* the request's */
	struct map unlisted; /* the folders that have been counted */

	/* Of one application, so the caller clears them. */
	uint64_t used_versions; /* the requested ones that some file has */
	struct strings named_like_versions; /* tests and suites */
};

/* Add a case for each chosen test, and claim the folders of all that were seen.  What is wrong with
 * a test or a nested suite becomes a broken case. */
int tree_add_cases(struct suite *suite, const struct application *application,
		   const struct selection *selection, struct tree_report *report,
		   struct error *err);

#endif
