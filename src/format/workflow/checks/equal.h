/* equal.h: hold one value against another, through the one comparison. */
#ifndef FORMAT_WORKFLOW_CHECKS_EQUAL_H
#define FORMAT_WORKFLOW_CHECKS_EQUAL_H

#include "expr/expr.h"
#include "model/trial.h"

/* The amounts of `tolerance` and `absolute_tolerance`; 0 if they are not written. */
struct value_tolerance {
	enum tolerance_formula formula;
	double relative, absolute;
};

static inline bool value_tolerance_is_on(const struct value_tolerance *tolerance)
{
	return tolerance->relative > 0 || tolerance->absolute > 0;
}

/* A text equals only the same text, and a NaN nothing.  `out->values.worst` has the error and the
 * limit of numbers that differ. */
int values_compare(struct difference *out, struct expr_value wanted, struct expr_value actual,
		   const struct value_tolerance *tolerance, struct trial *trial, struct error *err);

#endif
