/* family.h: what a change says, and which changes are alike enough to be approved as one.
 *
 * Hunks are of one family if their words are the same, and either all their differences are noise
 * of one size, or the same numbers moved by about as much.  Tables and trees are of one family if
 * they have one name, and are all noise or list the same values.  That follows from each change and
 * its own file, so a family's id means the same whichever other tests are at hand. */
#ifndef APPROVE_FAMILY_H
#define APPROVE_FAMILY_H

#include "advise/summary/summary.h"
#include "approve/review.h"

struct change_summary {
	uint64_t family; /* the change's own id, if it can have no relatives */
	struct summary summary; /* it always has a gist */
};

/* Start with `survey` NULL.  `arena` must last as long as the review is read. */
struct change_reader {
	const struct review *review;
	struct arena *arena;
	struct text_survey *survey;
};

/* Changes in their order cost least. */
struct change_summary change_summary_of(struct change_reader *reader, size_t index,
					enum summary_extent extent, struct arena *arena);

#endif
