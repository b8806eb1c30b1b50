/* scan.h: checks that look through what a program printed, line by line. */
#ifndef FORMAT_WORKFLOW_CHECKS_SCAN_H
#define FORMAT_WORKFLOW_CHECKS_SCAN_H

#include "format/workflow/checks/draft.h"

/* Fail on each line that matches the settings' scan_errors and none of their scan_exempt. */
int scan_add(struct draft *draft, const struct tree *node);

/* Count the lines of passes and failures that `node`, a case's `tally`, describes. */
int tally_add(struct draft *draft, const struct tree *node);

/* After a bad exit, take the failure as known, for `reason`, if the output matches `regex`. */
int excuse_add(struct draft *draft, const struct tree *node, const struct regex *regex,
	       const char *reason);

#endif
