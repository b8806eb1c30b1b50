/* order.h: lines that have only moved. */
#ifndef ADVISE_ADVICE_ORDER_H
#define ADVISE_ADVICE_ORDER_H

#include "advise/advice/remedy.h"
#include "advise/learn/moves.h"

/* Both are quick to refuse.  `lines` are the first that differ by more than noise. */

/* Whether the texts are the same lines in another order. */
bool is_only_reordered(const struct text_difference *text, const struct line_pair *lines);

/* Whether one of these says whose it is, and seems to stand elsewhere in the other text. */
bool seems_moved(const struct text_difference *text, const struct line_pair *lines);

/* Add to `remedy` the rules that free the order of `moves`.  False if no few rules do that without
 * freeing lines that have no owner. */
bool hide_order(struct remedy *remedy, const struct moves *moves, struct slice standard,
		struct arena *arena);

#endif
