/* invariant.h: the values and assertions of a workflow, such as `W > 0 and abs(W/D - 1) < 0.05`.
 *
 * It has numbers, quoted text, names, + - * / ^, comparisons, and, or, not, and the functions abs,
 * sqrt, exp, log, log10, min, max and isfinite.  Arithmetic may give an infinity or a NaN, which
 * isfinite() can test; comparing a NaN fails the evaluation. */
#ifndef EXPR_INVARIANT_H
#define EXPR_INVARIANT_H

#include "base/string_list.h"
#include "expr/expr.h"

/* `names->items[i]` is bound to slot i, and any other name is an error.  Messages start with `at`,
 * and count characters from the start of `text`. */
int invariant_parse(const struct expr **out, const char *text, const struct strings *names,
		    struct location at, struct arena *arena, struct error *err);

#endif
