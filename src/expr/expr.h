/* expr.h: the one expression tree, and its value.
 *
 * formula.h, invariant.h and selection.h each read a grammar into such a tree, which lives in their
 * arena.  A name is bound to a slot when it is read; evaluation takes one value for each slot. */
#ifndef EXPR_EXPR_H
#define EXPR_EXPR_H

#include <stdbool.h>

#include "base/error.h"
#include "base/vec.h"

struct expr;

struct expr_value {
	const char *text; /* NULL for a number */
	double number; /* a condition gives 1 or 0 */
	struct slice written; /* optional, in a slot: the text that a number was read from */
};

struct expr_slots {
	VEC_OF(size_t);
};

/* Fails, with the cause but no place, when a NaN is compared or taken for a condition, when text
 * and numbers are mixed, and when a formula has no finite value for finite operands.  `and`, `or`
 * and `?:` evaluate only what they need. */
int expr_evaluate(struct expr_value *out, const struct expr *expr, const struct expr_value *slots,
		  struct error *err);

/* The same, for whether it holds. */
int expr_test(bool *out, const struct expr *expr, const struct expr_value *slots,
	      struct error *err);

/* Whether it is true or false by its form, as `a < b` is and `a - b` is not. */
bool expr_is_condition(const struct expr *expr);

/* The slots that it reads, each once, in the order in which they are written. */
struct expr_slots expr_slots_used(const struct expr *expr, struct arena *arena);

#endif
