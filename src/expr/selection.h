/* selection.h: choose tests by their ids, as -k does.
 *
 * A word holds if the id contains it, in any letter case.  Words are joined by `and`, `or`, `not`
 * and parentheses.  Quotes make one word of text with blanks or parentheses, or of a keyword. */
#ifndef EXPR_SELECTION_H
#define EXPR_SELECTION_H

#include "expr/expr.h"

int selection_parse(const struct expr **out, const char *text, struct arena *arena,
		    struct error *err);

bool selection_matches(const struct expr *selection, const char *id);

#endif
