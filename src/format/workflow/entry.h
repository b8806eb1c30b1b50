/* entry.h: a workflow file, and one item of its `applications`, which gives one case or a matrix of
 * them.  What may hold an ${axis} is left in the tree, for plan.h to read for each case. */
#ifndef FORMAT_WORKFLOW_ENTRY_H
#define FORMAT_WORKFLOW_ENTRY_H

#include "format/workflow/matrix.h"
#include "format/workflow/settings.h"

struct workflow_file {
	const char *name; /* under the root */
	const struct tree *entries; /* a list; NULL if this is no workflow file after all */
	const struct tree *not_run; /* a map from globs to reasons, or NULL */
};

/* Whether a file under the root is, or by its suffix may be, a workflow file. */
bool workflow_file_is_wanted(const struct suite_request *request, const char *name);

int workflow_file_read(struct workflow_file *out, const struct suite_request *request,
		       const char *name, struct arena *arena, struct error *err);

struct workflow_entry {
	const char *file;
	const struct tree *node;
	struct workflow_settings *settings;

	const char *name; /* its id, but for a matrix's values and a number that makes it unique */
	const char *application; /* NULL if it has a command */
	const char *description, *skip_reason, *xfail, *reason; /* each may be NULL */
	bool is_differential, only_own_variant;
	struct needs needs;
	struct strings covers;
	struct matrix matrix;
	const struct tree *across; /* a list, or NULL */
	struct {
		VEC_OF(struct marker *);
	} markers;
};

/* Even on failure, `out` has a name. */
int workflow_entry_read(struct workflow_entry *out, const struct reading *reading,
			const struct tree *node, struct workflow_settings *settings);

#endif
