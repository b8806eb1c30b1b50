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

#endif
