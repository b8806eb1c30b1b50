/* assertion.h: one item of a case's `assert`: a condition, or a value that must equal another. */
#ifndef FORMAT_WORKFLOW_CHECKS_ASSERTION_H
#define FORMAT_WORKFLOW_CHECKS_ASSERTION_H

#include "format/workflow/checks/values.h"

int assertion_add(struct draft *draft, const struct value_scope *scope, const struct tree *node);

#endif
