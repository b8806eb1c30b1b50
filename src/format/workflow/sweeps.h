/* sweeps.h: which cases of a matrix an item of `across` compares. */
#ifndef FORMAT_WORKFLOW_SWEEPS_H
#define FORMAT_WORKFLOW_SWEEPS_H

#include "format/workflow/checks/across.h"
#include "format/workflow/entry.h"

struct combinations {
	VEC_OF(size_t);
};

/* Read the item `node`, and list its members in the order in which its check wants them. */
int sweeps_read(struct across *out, struct combinations *members, const struct reading *reading,
		const struct workflow_entry *entry, const struct tree *node);

/* Refuse an assertion whose `when` reads only the axes, and holds for none of their values. */
int sweeps_check_conditions(const struct workflow_entry *entry, struct arena *arena,
			    struct error *err);

#endif
