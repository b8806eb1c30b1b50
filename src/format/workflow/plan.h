/* plan.h: from an entry, and one combination of its matrix, to the plan of a case. */
#ifndef FORMAT_WORKFLOW_PLAN_H
#define FORMAT_WORKFLOW_PLAN_H

#include "format/workflow/entry.h"

int workflow_plan(struct trial *trial, const struct workflow_entry *entry, size_t combination,
		  struct error *err);

/* The same steps and checks for a case that is not run, looking at no file: to find mistakes, and
 * to see its commands.  The checks cannot be run. */
int workflow_dry_plan(struct plan *out, const struct workflow_entry *entry, size_t combination,
		      struct arena *arena, struct error *err);

#endif
