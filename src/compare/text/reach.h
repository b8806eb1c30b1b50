/* reach.h: whether tolerance rules decide anything in a standard. */
#ifndef COMPARE_TEXT_REACH_H
#define COMPARE_TEXT_REACH_H

#include "compare/compare.h"
#include "compare/text/line_match.h"

/* Raise the reach of `request` by what decides the numbers of its standard, which is `text`.  The
 * matcher's rules are one for each ignored name, and then the spec's.  It reads only until all that
 * was asked is sure. */
int raise_reach(const struct comparison *request, const struct line_matcher *matcher,
		struct slice text, struct comparer *comparer, struct error *err);

#endif
