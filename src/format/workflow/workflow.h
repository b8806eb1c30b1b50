/* workflow.h: what the hooks of `workflow_format` use from other files; see format/suite.h. */
#ifndef FORMAT_WORKFLOW_WORKFLOW_H
#define FORMAT_WORKFLOW_WORKFLOW_H

#include <stdio.h>

#include "format/suite.h"
#include "format/workflow/checks/draft.h" /* WORKFLOW_PRIVATE, WORKFLOW_STDOUT */

/* The absolute folder that ${static:...} and the like point into. */
const char *workflow_resources(const struct suite_request *request, struct arena *arena);

/* Print the test files that no case names, and the excuses that match no such file.  Returns 1 if
 * there is an unexcused file or a stale excuse, 0, or -1. */
int workflow_unlisted(FILE *out, const struct suite_request *request, struct arena *arena,
		      struct error *err);

#endif
