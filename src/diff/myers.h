/* myers.h: Myers's search for a shortest edit script, in linear space and with a bound on its cost.
 * Private to this folder. */
#ifndef DIFF_MYERS_H
#define DIFF_MYERS_H

#include <stdint.h>

#include "diff/diff.h"

/* One sequence, and a flag for each item that the search sets if it has no partner. */
struct run {
	uint32_t *tokens; /* equal items have equal tokens; NULL if the caller judges equality */
	bool *changed;
	size_t len;
};

/* The bound that keeps the work on this many items, in all, in proportion.  A script of up to twice
 * the bound is found exactly. */
size_t myers_bound(size_t items);

/* Flag a shortest script; or, if that is past the bound, flag nothing and return false. */
bool myers_exact(struct run a, struct run b, size_t bound);

/* Flag a script that is the shortest within the bound, and a fair one past it.  `sequences` is NULL
 * if the runs have tokens. */
void myers_bounded(struct run a, struct run b, const struct sequences *sequences, size_t bound);

/* Move `edit`, which starts zeroed, to the next flagged items.  False at the end. */
bool next_edit(struct edit *edit, struct run a, struct run b);

#endif
