/* key_search.h: the quick way to the partners of every line, for rows whose first numbers are well
 * spread.  Where they are not, it gives up, and row_index.h is the way. */
#ifndef COMPARE_TEXT_KEY_SEARCH_H
#define COMPARE_TEXT_KEY_SEARCH_H

#include "compare/text/texts.h"

#define SEVERAL_LINES (NO_LINE - 1)

/* Both arrays count from the start of the part. */
struct found_partners {
	line_index *of_standard; /* NO_LINE, the line's one partner, or SEVERAL_LINES */
	bool *is_wanted; /* for each actual line: whether it has any partner */
};

/* Fill in `out`, whose `is_wanted` starts all false.  If it returns false, `of_standard` means
 * nothing, and `is_wanted` may lack lines. */
bool search_by_key(struct found_partners out, const struct texts *texts, struct edit part);

#endif
