/* moves.h: whether lines that changed places still mean what they did.
 *
 * They do if each says whose it is, and none has left its heading or the lines under it.  A line's
 * partner is the one with the same owner and the same turn among that owner's lines, so two results
 * of one owner that were swapped show as two pairs that differ.  The caller judges the pairs. */
#ifndef ADVISE_LEARN_MOVES_H
#define ADVISE_LEARN_MOVES_H

#include "compare/text/difference.h"

struct unlike_pair {
	struct line_pair lines;
	uintptr_t owner; /* the same for the lines of one owner */
	bool is_free;
};

/* Both lists are in the standard's order, and reach a little beyond the changes. */
struct moves {
	struct {
		VEC_OF(struct slice);
	} free_lines; /* whose order must be set free */
	struct {
		VEC_OF(struct unlike_pair);
	} unlike; /* partners that are not the same bytes */
	bool has_strays; /* lines without a partner */
};

/* False if no line has moved, or if the order may be a result.  `text` has a hunk. */
bool moves_are_harmless(struct moves *out, const struct text_difference *text, struct arena *arena);

#endif
