/* formula.h: a column of a .check file that is calculated from others, such as `abs($2)/$1`.
 *
 * `$N` reads slot N - 1.  A step that has no finite value fails the evaluation. */
#ifndef EXPR_FORMULA_H
#define EXPR_FORMULA_H

#include "expr/expr.h"

enum { FORMULA_MAX_COLUMN = 1000000 };

int formula_parse(const struct expr **out, const char *text, struct arena *arena,
		  struct error *err);

#endif
