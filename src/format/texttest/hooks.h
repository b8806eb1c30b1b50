/* hooks.h: the hooks of `texttest_format` that have files of their own; see format/suite.h. */
#ifndef FORMAT_TEXTTEST_HOOKS_H
#define FORMAT_TEXTTEST_HOOKS_H

#include "format/suite.h"

int texttest_list_unattached(struct unattached *out, const struct suite *suite,
			     const struct suite_request *request, struct error *err);

/* Approve for -o and -n, or write a batch session's JUnit files. */
int texttest_after_run(const struct finished_run *run, struct error *err);

/* For an application that cannot run, so that its earlier JUnit files are not taken for new ones.
 */
struct application;
void texttest_discard_junit(const struct application *application);

#endif
