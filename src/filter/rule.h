/* rule.h: one filter rule, and what it makes of a line.  It keeps no state. */
#ifndef FILTER_RULE_H
#define FILTER_RULE_H

#include "filter/syntax.h"
#include "regex/template.h"

struct rule {
	struct rule_text source;
	size_t index; /* in the spec's list */
	bool keeps; /* the lines that it would drop are those that stay */

	struct selector start, end; /* `end` only for a range */
	bool is_range, cuts_first, cuts_last;

	struct word_choice word; /* its number is 0 if the rule has no WORD */
	struct slice replacement; /* NULL if it has no REPLACE */
	const struct regex_template *template; /* for a REPLACE of what a pattern matches */
	bool hits_if_replaced; /* replacing tells whether a line is a hit; it need not be tested
				  first */
	size_t later_lines, previous_lines; /* that go with a hit */
};

/* The rule is in `arena`, with a copy of `source`.  A sandbox path has no test path yet. */
int rule_parse(struct rule *out, const struct rule_text *source, bool keeps, struct arena *arena,
	       struct error *err);

bool rule_has_writedir(const struct rule *rule);

/* Make its sandbox paths this test's.  What is compiled goes into `arena`. */
int rule_set_test_path(struct rule *rule, const char *test_path, struct arena *arena,
		       struct error *err);

/* Whether it is offered lines that another rule has dropped. */
static inline bool rule_spans_lines(const struct rule *rule)
{
	return rule->is_range || rule->later_lines > 0 || rule->previous_lines > 0;
}

static inline bool rule_counts_from_end(const struct rule *rule)
{
	return rule->start.from_end || rule->end.from_end;
}

static inline bool rule_keeps_previous(const struct rule *rule)
{
	return rule->keeps && rule->previous_lines > 0;
}

/* Append `line` as the rule's WORD leaves it. */
void rule_edit_word(const struct rule *rule, struct slice line, struct buffer *out);

/* Append `line` as the rule's REPLACE leaves it.  Returns 1 if that found a match, 0, or -1. */
int rule_replace(const struct rule *rule, struct slice line, struct buffer *out, struct error *err);

#endif
