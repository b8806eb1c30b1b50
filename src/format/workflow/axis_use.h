/* axis_use.h: find an axis of a matrix that leaves its cases all alike by mistake. */
#ifndef FORMAT_WORKFLOW_AXIS_USE_H
#define FORMAT_WORKFLOW_AXIS_USE_H

#include "format/workflow/entry.h"

/* Refuse an axis that reaches no program although one was given $name or {name}, and one that an
 * `across` check goes over although neither a program nor a value depends on it. */
int axes_check_use(const struct workflow_entry *entry, struct arena *arena, struct error *err);

#endif
