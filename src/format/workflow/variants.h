/* variants.h: running a case for other versions than those that its configuration names. */
#ifndef FORMAT_WORKFLOW_VARIANTS_H
#define FORMAT_WORKFLOW_VARIANTS_H

#include "format/workflow/entry.h"

/* The versions that a configuration, which may be NULL, names. */
struct strings variants_in(const struct workflow_settings *settings,
			   const struct tree *configuration, struct arena *arena);

/* Whether the two have one in common, or either is empty. */
bool variants_overlap(const struct strings *a, const struct strings *b);

/* Why a case with these versions of its `own` is not for those asked for; or NULL. */
const char *variants_skip_reason(const struct workflow_entry *entry, const struct strings *own,
				 struct arena *arena);

/* What `{by_version: {CONSTRAINT: VALUE...}}` comes to for `versions`; any other node is itself. */
int variants_resolve(const struct tree **out, const struct reading *reading,
		     const struct tree *node, const struct strings *versions);

#endif
