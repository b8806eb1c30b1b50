/* coverage.h: which tolerance rules apply to each line of the standard, and to which part of it. */
#ifndef COMPARE_TEXT_COVERAGE_H
#define COMPARE_TEXT_COVERAGE_H

#include "compare/text/tolerance_rules.h"

/* One rule that applies to a line. */
struct cover {
	const struct tolerance_rule *rule;
	const char *separator; /* for a column: what its header is split by, and its index there */
	size_t field;
};

/* All of them, in the order of the rules. */
struct coverage {
	const struct cover *covers;
	size_t count;
};

/* The part of `line` whose numbers the rule covers.  It may be empty. */
struct slice cover_span(const struct cover *cover, struct slice line);

/* Follows a standard from its first line on.  It lives in `arena`, as do the coverages that it
 * gives.  `split` is floating_point_split, or NULL. */
struct coverer;
struct coverer *coverer_new(const struct tolerance_rules *rules, const char *split,
			    struct arena *arena);

int coverer_next(struct coverer *coverer, struct slice line, const struct coverage **out,
		 struct error *err);

/* After the last line: it is an error if there were lines, and none was some column's header. */
int coverer_finish(const struct coverer *coverer, struct error *err);

#endif
