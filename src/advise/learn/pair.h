/* pair.h: what varies between two lines that should be equal. */
#ifndef ADVISE_LEARN_PAIR_H
#define ADVISE_LEARN_PAIR_H

#include "advise/learn/changes.h"

/* The largest rounding errors: of numbers near zero, and of the others as a share. */
struct noise {
	double absolute, relative;
};

struct examined_pair {
	struct line_tokens first, other; /* they agree in their indexes as far as any is hidden */
	struct noise noise;
	bool is_explained; /* by the hidden tokens and the noise */
	bool is_overruled; /* a tolerance rule refuses some noise */
	size_t unexplained; /* if not, the index of the first token that is neither */
};

/* `change` has both lines.  Numbers that `matcher` passes do not vary, and one under a tolerance
 * rule is no noise, since the file's tolerance would not reach it. */
int pair_examine(struct examined_pair *out, struct tokenizer *tokenizer,
		 const struct changed_line *change, const struct line_matcher *matcher,
		 struct arena *arena, struct error *err);

/* Append `line` with a 0 for each run of digits, and no blanks or signs. */
void add_outline(struct buffer *out, struct slice line);

#endif
