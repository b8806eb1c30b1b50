/* assertion.h: one item of a case's `assert`: a condition, or a value that must equal another. */
#ifndef VALIDATE_WORKFLOW_ASSERTION_H
#define VALIDATE_WORKFLOW_ASSERTION_H

#include "validate/workflow/values.h"

int assertion_add(struct draft *draft, const struct value_scope *scope, const struct tree *node);

#endif
