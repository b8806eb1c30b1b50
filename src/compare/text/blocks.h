/* blocks.h: the scale and the sign of each run of non-empty lines, for {SCALED} and {ANYSIGN}.
 *
 * A block's scale comes from the standard alone.  Its sign needs both texts: lines are first paired
 * with signs left out, and the block counts as flipped only if all of it then agrees that way. */
#ifndef COMPARE_TEXT_BLOCKS_H
#define COMPARE_TEXT_BLOCKS_H

#include "compare/text/texts.h"

/* Whether any tolerance depends on blocks; and whether one depends on their signs. */
bool needs_blocks(const struct line_matcher *matcher);
bool needs_signs(const struct line_matcher *matcher);

/* Replace each line's coverage by one that knows its block.  `order`, unless NULL, lists the lines
 * as they stood before unordered rules moved them.  Signs are left unknown. */
void measure_blocks(const struct coverage **coverages, const struct texts *texts,
		    const line_index *order, struct arena *arena);

/* Settle the signs, given the partners that lines have while those are unknown.  Standard lines
 * from `ordered` on are in unordered groups. */
void settle_signs(const struct texts *texts, const line_index *partners, size_t ordered);

/* Where a number of a standard stands, for advice and summaries. */
struct number_place {
	struct slice block; /* the run of non-empty lines */
	double scale; /* the largest finite magnitude in it, integers apart; else 0 */
	struct slice column; /* its name in the nearest line above without numbers, or empty */
};

/* Start with all but `text` zero.  Questions in the order of the text cost one pass over it. */
struct place_finder {
	struct slice text;
	struct number_place latest;
	struct slice header;
	const char *read_to;
};

/* `at` points at a number in the text. */
struct number_place place_of_number(struct place_finder *finder, const char *at);

#endif
