/* reach.h: whether tolerance rules decide anything in a standard. */
#ifndef COMPARE_TEXT_REACH_H
#define COMPARE_TEXT_REACH_H

#include "compare/compare.h"
#include "compare/text/column.h"

/* For each of the first `count` tolerance rules of `request`, raise `reach` to how sure the rule is
 * of some number that no earlier rule takes.  It reads only until all are sure. */
int raise_to_reach(enum certainty *reach, size_t count, struct comparer *comparer,
		   const struct comparison *request, struct error *err);

#endif
