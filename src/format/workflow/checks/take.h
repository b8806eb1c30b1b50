/* take.h: one value out of an artifact, by a pattern, a column or a key. */
#ifndef FORMAT_WORKFLOW_CHECKS_TAKE_H
#define FORMAT_WORKFLOW_CHECKS_TAKE_H

#include "expr/expr.h"
#include "format/workflow/checks/artifact.h"

struct take;

int take_read(const struct take **out, struct draft *draft, const struct tree *node);

/* Gives 1; or 0 after adding a failure that names `name`; or -1. */
int take_value(struct expr_value *out, const struct take *take, const char *name,
	       struct trial *trial, struct error *err);

/* A number if the scalar is one, else its text.  An integer that a double would round, such as a
 * checksum, stays text, since two of them could otherwise pass for equal. */
struct expr_value value_of_scalar(struct arena *arena, const struct tree *scalar);

/* The shortest text that gives a number back; text gets quotes. */
const char *value_text(struct arena *arena, struct expr_value value);

#endif
