/* changes.h: the changed lines of a difference, sorted into those that moved and those that became
 * one another.  Lines have no LF, and point into the difference. */
#ifndef ADVISE_LEARN_CHANGES_H
#define ADVISE_LEARN_CHANGES_H

#include "advise/learn/tokens.h"
#include "base/buffer.h"
#include "compare/difference.h"
#include "compare/text/difference.h"

/* A NULL `ptr` on the side that lacks the line. */
struct changed_line {
	struct slice first, other;
	const struct coverage *coverage; /* of `first` by tolerance rules; or NULL */
	bool has_moved; /* past another line; it may differ too */
	const char *ignoring_rule; /* for a value of a table or a tree, if a rule can name it */
};

struct changes {
	VEC_OF(struct changed_line);
};

/* In the order of the first text, and then the lines that only the other has. */
struct changes changes_paired(const struct text_difference *text, struct arena *arena);

/* The listed values of a table or a tree, each as a line "name: value". */
struct changes changes_of_values(const struct difference *difference, struct arena *arena);

#endif
