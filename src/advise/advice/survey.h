/* survey.h: go through the changed lines of a text, and sort them into noise and changes. */
#ifndef ADVISE_ADVICE_SURVEY_H
#define ADVISE_ADVICE_SURVEY_H

#include "advise/advice/advice.h"
#include "advise/samples.h"

struct survey {
	/* Set by the caller. */
	const struct text_difference *text;
	const char *test_path; /* as in the filter's spec */
	struct remedy *remedy; /* gains the filter rules that hide some of the lines */
	struct noise *noise;
	struct comparer *comparer;
	struct arena *arena, *scratch; /* the remedy needs only the first */

	struct text_sampler *sampler;
	struct other_changes others;
	bool *is_seen; /* for each line of the standard */
	bool is_sample; /* it passed over some changed lines */
};

/* Go on through the lines that differ in `changes`, which is the survey's text, or the same under
 * wider tolerances.  Of many it takes a sample, since a comparison passes more of the same far
 * sooner. */
void survey_lines(struct survey *survey, const struct text_difference *changes);

/* If the texts are the same lines in another order: rules that free those that moved. */
struct proposals guess_order_rules(const struct text_difference *text, struct arena *arena);

#endif
