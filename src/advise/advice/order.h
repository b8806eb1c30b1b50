/* order.h: lines that have only moved. */
#ifndef ADVISE_ADVICE_ORDER_H
#define ADVISE_ADVICE_ORDER_H

#include "advise/advice/remedy.h"
#include "base/map.h"
#include "compare/text/difference.h"

/* A quick test: whether the texts have equally many lines, and one of these two is also among the
 * changed lines of the other side. */
bool seems_moved(const struct text_difference *text, const struct line_pair *lines);

/* The lines that start as one does that has more than moved.  They are taken to have kept their
 * order, since a noisy line may well equal another by chance. */
struct unsettled {
	struct map labels;
	struct slice standard, actual; /* what is left of the texts */
	size_t standard_count, actual_count; /* of the lines before that */
};

/* For texts of equally many lines: add to `remedy` rules that free the order of those that have
 * only moved, and return the others. */
struct unsettled hide_order(struct remedy *remedy, const struct text_difference *text,
			    struct arena *arena);

/* The next of them on each side.  False at the end. */
bool unsettled_next(struct unsettled *lines, struct line_pair *out);

#endif
