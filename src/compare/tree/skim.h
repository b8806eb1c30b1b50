/* skim.h: the quick way past parts of two files that are written alike but for close numbers.
 *
 * It goes through both texts in step, builds nothing and words nothing.  It passes a part only if
 * both sides of it are well formed and the walk would find no difference; on anything unusual it
 * gives up, and the walk goes in. */
#ifndef COMPARE_TREE_SKIM_H
#define COMPARE_TREE_SKIM_H

#include "number/tolerance.h"
#include "table/cursor.h"

/* A zeroed one passes only numbers that are written alike. */
struct skimmer {
	const struct tolerance *tolerance;
	size_t enough_digits; /* two numbers that share so many are close; 0 if none are enough */
	struct buffer decoded;
};

/* It is borrowed, and may be NULL. */
void skimmer_set_tolerance(struct skimmer *skimmer, const struct tolerance *tolerance);
void skimmer_release(struct skimmer *skimmer);

/* Whether two lazy nodes surely agree.  They are then finished. */
bool skim_json_nodes(struct skimmer *skimmer, const struct tree *standard,
		     const struct tree *actual);
bool skim_elements(struct skimmer *skimmer, const struct tree *standard, const struct tree *actual);

/* Move the cursors of two lazy lists past the next items that surely agree. */
int skim_json_items(struct skimmer *skimmer, struct cursor sides[2], struct error *err);

#endif
