/* values.h: a case's `values`: named numbers and texts, taken from its output or worked out. */
#ifndef FORMAT_WORKFLOW_CHECKS_VALUES_H
#define FORMAT_WORKFLOW_CHECKS_VALUES_H

#include "expr/expr.h"
#include "format/workflow/checks/draft.h"

/* The names that expressions may use: the axes of the matrix, then the values. */
struct value_scope {
	struct strings names;
	struct expr_value *slots;
	bool *is_known; /* values become so as their checks run */
};

/* `axes` maps each axis to this case's scalar.  There is room for `more` names. */
struct value_scope *scope_new(struct arena *arena, const struct tree *axes, size_t more);

/* Read an expression over the names so far; and one that must be true or false by its form. */
int scope_parse(const struct expr **out, const struct value_scope *scope,
		const struct reading *reading, const struct tree *node);
int scope_parse_condition(const struct expr **out, const struct value_scope *scope,
			  const struct reading *reading, const struct tree *node);

/* Whether all that `expr` reads is known. */
bool scope_knows(const struct value_scope *scope, const struct expr *expr, struct arena *arena);

/* "W = 1.5, nr = 32": what `expr` reads. */
const char *scope_text(const struct value_scope *scope, const struct expr *expr,
		       struct arena *arena);

/* Refuses a key that an expression could not name. */
int check_name(const struct reading *reading, const struct tree *key);

/* Add a name to the scope, and a check to the draft, for each item of `values`. */
int values_add(struct draft *draft, struct value_scope *scope, const struct tree *values);

#endif
