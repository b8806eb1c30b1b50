/* order.h: lines that have only moved. */
#ifndef ADVISE_ADVICE_ORDER_H
#define ADVISE_ADVICE_ORDER_H

#include "advise/advice/remedy.h"
#include "compare/text/difference.h"

/* A quick test: whether the texts have equally many lines, and one of these two is also among the
 * changed lines of the other side. */
bool seems_moved(const struct text_difference *text, const struct line_pair *lines);

struct line_pairs {
	VEC_OF(struct line_pair);
};

/* For texts of equally many lines: add to `remedy` rules that free the order of the moved ones, and
 * return the other changed lines, paired off in order. */
struct line_pairs hide_order(struct remedy *remedy, const struct text_difference *text,
			     struct arena *arena);

#endif
