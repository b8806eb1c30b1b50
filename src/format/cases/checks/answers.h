/* answers.h: read a target's answers from what it wrote, and hold them against those expected. */
#ifndef FORMAT_CASES_CHECKS_ANSWERS_H
#define FORMAT_CASES_CHECKS_ANSWERS_H

#include "model/trial.h"
#include "number/tolerance.h"
#include "regex/regex.h"
#include "table/tree.h"

/* How a value is got: the target evaluates an expression, or a pattern's first group finds it. */
struct answer_source {
	const char *expression;
	const struct regex *pattern;
	const char *file; /* for the pattern, in the sandbox; NULL for standard output */
};

struct question {
	const char *name; /* of the value in the result */
	struct answer_source source;
	const struct tree *expected; /* a number or a string; NULL if it is only measured */
	const char *label; /* an expression's answer is the last line "LABEL = VALUE" */
};

struct answers {
	const char *output; /* the path of standard output */
	struct tolerance tolerance;
	struct {
		VEC_OF(struct question);
	} questions;
};

extern const struct check_type answers_check; /* whose data is a struct answers */

#endif
