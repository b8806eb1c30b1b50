/* chooser.h: which tolerance rules choose each line of a standard, by pattern, number or range.
 *
 * A line is tried only against the rules that could hit it, so many rules cost little more than
 * one. */
#ifndef COMPARE_TEXT_CHOOSER_H
#define COMPARE_TEXT_CHOOSER_H

#include "compare/rules.h"

/* It lives in `arena`, and borrows `rules`. */
struct chooser;
struct chooser *chooser_new(const struct tolerance_rules *rules, struct arena *arena);

/* {MATCH -n} and ranges depend on later lines.  While this is true, give the chooser every line,
 * drop its answers, and then rewind it. */
bool chooser_needs_preview(const struct chooser *chooser);
void chooser_rewind(struct chooser *chooser);

struct numbered_line {
	struct slice text; /* with its LF */
	size_t number; /* from 1, as {LINE n} knows it */
	bool has_moved; /* its place among the others is lost */
};

/* Set a bit for each rule in `sure` or in `in_doubt`, which have rule_set_words() words. */
int chooser_next(struct chooser *chooser, struct numbered_line line, uint64_t *sure,
		 uint64_t *in_doubt, struct error *err);

#endif
