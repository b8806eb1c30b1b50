/* coverage.h: which tolerance rules apply to each line of the standard, and to which part of it. */
#ifndef COMPARE_TEXT_COVERAGE_H
#define COMPARE_TEXT_COVERAGE_H

#include "compare/text/column.h"
#include "compare/text/shortcut.h"
#include "filter/filter.h"
#include "table/header.h"

/* A way to cut a line into numbered pieces. */
struct cut {
	enum { CUT_NOWHERE, CUT_WORDS, CUT_WORDS_FROM_END, CUT_CELLS } kind;
	const char *separator; /* of cells */
};

enum { MAX_CUTS = CUT_CELLS + MAX_HEADER_SEPARATORS };

/* One rule that applies to some pieces of a line, counted from 0. */
struct cover {
	const struct tolerance_rule *rule;
	struct cut cut;
	size_t first, last;
	bool is_in_doubt; /* a number must meet this rule and also what it would without it */
};

/* The covers that share a cut, in the order of their first pieces. */
struct cover_list {
	const struct cover *covers;
	size_t count;
	size_t max_span; /* the largest `last - first` */
};

struct coverage {
	const struct cover_list *lists;
	size_t count; /* 0 if no rule applies */
	struct shortcut shortcut; /* what it passes, all tolerances of the line do */
	struct block *block; /* NULL unless blocks have been measured */
};

/* Follows a standard from its first line on.  It lives in `arena`, as do the coverages that it
 * gives, and borrows `matcher`. */
struct coverer;
struct line_matcher;
struct coverer *coverer_new(const struct line_matcher *matcher, struct arena *arena);

/* Some rules depend on later lines.  While this is true, give every line to coverer_next(), which
 * then gives no coverage, and call coverer_rewind(). */
bool coverer_needs_preview(const struct coverer *coverer);
void coverer_rewind(struct coverer *coverer);

/* Do all of that for what `filter` leaves of `text`. */
int coverer_preview(struct coverer *coverer, const struct filter *filter, struct slice text,
		    struct error *err);

int coverer_next(struct coverer *coverer, struct slice line, const struct coverage **out,
		 struct error *err);

/* For lines that come out of turn: the number, from 1, that {LINE n} knows the next one by. */
void coverer_number_next(struct coverer *coverer, size_t number);

/* After the last line: unless the matcher allows it, it is an error if there were lines, and none
 * was some column's header. */
int coverer_finish(const struct coverer *coverer, struct error *err);

#endif
