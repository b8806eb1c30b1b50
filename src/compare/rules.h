/* rules.h: tolerances for some lines, words, columns or paths, as the user wrote them.
 *
 * Texts, tables and trees share this language.  The first rule that covers a value decides. */
#ifndef COMPARE_RULES_H
#define COMPARE_RULES_H

#include "filter/syntax.h"
#include "number/tolerance.h"

enum { MAX_TOLERANCE_RULES = 1000, MAX_RULE_SET_WORDS = (MAX_TOLERANCE_RULES + 63) / 64 };

struct tolerance_rule {
	struct location at;
	const char *text; /* as it was written */

	/* Which lines of a text.  Unless `needs_lines` is set, that is all of them. */
	bool needs_lines; /* it has a pattern, a range, {LINE}, {LINES}, {MATCH} or {WORD} */
	bool has_selector; /* a pattern, a range, {LINE} or {MATCH} */
	struct selector selector, end; /* `end` is only for a range */
	bool is_range, covers_first, covers_last;
	size_t lines; /* how many lines a hit covers, itself included */

	struct word_choice word; /* its number is 0 if there is none */
	const char *column; /* or NULL */
	const char *path; /* the glob of {PATH}, or NULL */

	struct tolerance tolerance;
	bool allows_any_sign;
	bool keeps_tolerance; /* {ANYSIGN} stands alone, so the file's tolerance applies */
};

struct tolerance_rules {
	VEC_OF(struct tolerance_rule);
	bool has_scaled, has_any_sign; /* some rule has */

	/* Finds the rules whose patterns a line could match, or is NULL.  The `unsought` rules must
	 * be tried on every line. */
	const struct prefilter *prefilter;
	uint64_t unsought[MAX_RULE_SET_WORDS];
};

/* The length of a set that has a bit for each rule. */
static inline size_t rule_set_words(const struct tolerance_rules *rules)
{
	return (rules->len + 63) / 64;
}

/* The rules live in `arena`, and copy all that they need of `texts`. */
int tolerance_rules_compile(const struct tolerance_rules **out, const struct rule_texts *texts,
			    struct arena *arena, struct error *err);

/* Whether what some rule covers in a line depends on other lines.  `rules` may be NULL. */
bool depends_on_other_lines(const struct tolerance_rules *rules);

enum certainty { SURELY_NOT, IN_DOUBT, SURELY };

/* Which tolerances decided some number of a standard.  A comparison only ever raises these, so one
 * record can gather the answer for many files. */
struct rule_reach {
	enum certainty *rules; /* one for each of the spec's first `count` rules */
	size_t count;
	bool *ignored; /* likewise for its ignored names */
	size_t ignored_count;
	bool has_other_numbers; /* some number was left to the file's own tolerance */
};

#endif
