/* tolerant_diff.h: the hunks between two filtered texts under a tolerance. */
#ifndef COMPARE_TEXT_TOLERANT_DIFF_H
#define COMPARE_TEXT_TOLERANT_DIFF_H

#include "compare/text/line_match.h"
#include "filter/filter.h"

/* The bodies are aligned, and groups with the same header paired off.  There are no hunks only if
 * the texts match.  `out` borrows the texts and `matcher`.  For `origins`, see texts_init(). */
int diff_tolerantly(struct text_difference *out, const struct line_matcher *matcher,
		    const struct filtered *standard, const struct filtered *actual,
		    const size_t *origins, struct arena *arena, struct error *err);

/* Whether there would be no hunks: 1, 0 or -1. */
int match_tolerantly(const struct line_matcher *matcher, const struct filtered *standard,
		     const struct filtered *actual, const size_t *origins, struct arena *arena,
		     struct error *err);

#endif
