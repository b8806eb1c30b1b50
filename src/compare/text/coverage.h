/* coverage.h: which tolerance rules apply to each line of the standard, and to which part of it. */
#ifndef COMPARE_TEXT_COVERAGE_H
#define COMPARE_TEXT_COVERAGE_H

#include "compare/rules.h"
#include "compare/text/column.h"
#include "table/fields.h"

/* One rule that applies to a line. */
struct cover {
	const struct tolerance_rule *rule;
	struct cell_range cells; /* for a column */
	/* If so, a number must meet this rule and also what it would without it.  It is wide, as
	 * covers are compared by their bytes and so may have no padding. */
	size_t is_in_doubt;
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

/* For lines that come out of turn: the number, from 1, that {LINE n} knows the next one by. */
void coverer_number_next(struct coverer *coverer, size_t number);

/* After the last line: it is an error if there were lines, and none was some column's header. */
int coverer_finish(const struct coverer *coverer, struct error *err);

#endif
