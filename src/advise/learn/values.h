/* values.h: one round of learning: rules for the values that vary in a sample of the changes. */
#ifndef ADVISE_LEARN_VALUES_H
#define ADVISE_LEARN_VALUES_H

#include "advise/learn/changes.h"
#include "advise/learn/pair.h"

struct round_request {
	const struct compare_spec *spec; /* that gave `text` */
	const struct text_difference *text;
	struct tokenizer
		*tokenizer; /* if it needs cues, the first unexplained change ends the round */
};

struct learning_round {
	struct learned_rules rules; /* it may hold one several times */
	struct noise noise;
	bool has_unexplained;
};

int round_run(struct learning_round *out, const struct round_request *request, struct arena *arena,
	      struct error *err);

#endif
