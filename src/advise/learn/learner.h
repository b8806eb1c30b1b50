/* learner.h: the state of one call of learn(), and what all its steps do with it. */
#ifndef ADVISE_LEARN_LEARNER_H
#define ADVISE_LEARN_LEARNER_H

#include "advise/learn/tokens.h"

enum { MOST_RULES = 100, LONGEST_EXAMPLE = 1000 };

struct learner {
	const struct learn_request *request;
	struct lesson *lesson;
	struct comparer *comparer;
	struct arena *arena;
	struct arena *scratch; /* holds the latest comparison */
	struct tokenizer tokenizer;
	struct compare_spec spec; /* of that comparison */
	struct difference difference;
};

/* Compare the first text with text `index`, under `lesson`. */
int learner_compare(struct learner *learner, const struct lesson *lesson, size_t index,
		    struct error *err);

/* Whether the latest comparison has changed lines. */
bool learner_has_changes(const struct learner *learner);

/* A copy of the start of `text` that lasts as long as the lesson. */
struct slice learner_keep(const struct learner *learner, struct slice text);

/* False if the lesson has the rule already, or is full. */
bool learner_add_rule(struct learner *learner, struct learned_rule rule);

/* Take `step` for each text while it helps.  It looks at the latest comparison, and returns 1 if it
 * has added to the lesson, 0, or -1.  Returns 1 if each text was equal to the first when its turn
 * ended, 0, or -1. */
int learner_repeat(struct learner *learner, int (*step)(struct learner *, struct error *),
		   struct error *err);

/* The first text, as the rules so far leave it for [unordered_text]. */
int learner_filter_first(struct slice *out, struct learner *learner, struct error *err);

#endif
