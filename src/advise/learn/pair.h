/* pair.h: what varies between two lines that should be equal. */
#ifndef ADVISE_LEARN_PAIR_H
#define ADVISE_LEARN_PAIR_H

#include "advise/learn/changes.h"

struct examined_pair {
	struct line_tokens first, other; /* they agree in their indexes as far as any is hidden */
	bool is_explained; /* by the hidden tokens and the tolerances */
};

/* `change` has both lines.  Numbers that `matcher` passes do not vary; it may be NULL. */
int pair_examine(struct examined_pair *out, struct tokenizer *tokenizer,
		 const struct changed_line *change, const struct line_matcher *matcher,
		 struct arena *arena, struct error *err);

/* Append `line` with a 0 for each run of digits, and no blanks or signs. */
void add_outline(struct buffer *out, struct slice line);

#endif
