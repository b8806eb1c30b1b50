/* changes.h: the changed lines of a difference, sorted into those that moved and those that became
 * one another.  Lines have no LF, and point into the difference. */
#ifndef ADVISE_LEARN_CHANGES_H
#define ADVISE_LEARN_CHANGES_H

#include "advise/learn/tokens.h"
#include "base/buffer.h"
#include "compare/text/difference.h"

/* A NULL `ptr` on the side that lacks the line. */
struct changed_line {
	struct slice first, other;
	const struct coverage *coverage; /* of `first` by tolerance rules; or NULL */
	bool has_moved; /* it is the same on both sides */
};

struct changes {
	VEC_OF(struct changed_line);
};

/* In the order of the first text, and then the lines that only the other has. */
int changes_paired(struct changes *out, const struct text_difference *text,
		   struct tokenizer *tokenizer, struct arena *arena, struct error *err);

/* Up to `most` changes, each of the lines at the same place in a hunk. */
struct changes changes_in_place(const struct text_difference *text, size_t most,
				struct arena *arena);

/* Append the lines outside the hunks. */
void add_unchanged(struct buffer *out, const struct text_difference *text);

/* How many lines and words of the hunks have no equal on the other side, wherever it may stand. */
size_t count_unmatched(const struct text_difference *text);

#endif
