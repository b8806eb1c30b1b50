/* tolerance_rules.h: tolerances for some lines, words or columns, as the user wrote them. */
#ifndef COMPARE_TEXT_TOLERANCE_RULES_H
#define COMPARE_TEXT_TOLERANCE_RULES_H

#include "filter/syntax.h"
#include "number/tolerance.h"

enum { MAX_TOLERANCE_RULES = 1000 };

struct tolerance_rule {
	struct location at;
	struct selector selector;
	size_t lines; /* how many lines a hit covers, itself included */
	struct word_choice word; /* its number is 0 if there is none */
	const char *column; /* or NULL */
	struct tolerance tolerance;
};

struct tolerance_rules {
	VEC_OF(struct tolerance_rule);
};

/* The rules live in `arena`, and copy all that they need of `texts`. */
int tolerance_rules_compile(const struct tolerance_rules **out, const struct rule_texts *texts,
			    struct arena *arena, struct error *err);

/* Whether what some rule covers in a line depends on the lines before it.  `rules` may be NULL. */
bool depends_on_earlier_lines(const struct tolerance_rules *rules);

#endif
