/* selection.h: which of an application's tests the flags, filter files and PATHs choose. */
#ifndef FORMAT_TEXTTEST_SELECTION_H
#define FORMAT_TEXTTEST_SELECTION_H

#include "format/texttest/application.h"

/* Criteria that must all hold.  It lives in the site's arena. */
struct selection {
	VEC_OF(const struct criterion *);
};

/* `paths` are absolute. */
int selection_build(struct selection *out, const struct application *application,
		    const struct strings *paths, struct error *err);

/* False if nothing at or below `path` can be chosen, so that its folder need not be read. */
bool selection_may_reach(const struct selection *selection, const char *path);

/* Whether a test is chosen: 1, 0, or -1.  `description` may be NULL. */
int selection_holds(const struct selection *selection, const struct node *test,
		    const char *description, struct arena *scratch, struct error *err);

/* Of several names after -t, -ts or -tp, make each that none of the suite's cases has a problem. */
int selection_report_unmatched(struct suite *suite, const struct texttest_flags *flags,
			       struct error *err);

#endif
