/* places.h: where in a text its numbers are noisy, and the tolerances that would
 * cover just that. */
#ifndef ADVISE_ADVICE_PLACES_H
#define ADVISE_ADVICE_PLACES_H

#include "advise/advice/noise.h"

enum { MOST_PLACES = 12 };

/* A column, or a word of the lines with some label.  It points into the standard. */
struct place {
	struct slice column, label;
	size_t word; /* 0 for all */
	const struct tolerance *in_force; /* or NULL */
	struct need need;
};

/* Start with it zeroed. */
struct places {
	struct need need; /* of them all */
	struct place items[MOST_PLACES];
	size_t len;
	bool are_too_many;
	bool is_sample; /* further lines were within `need`, and not placed */
	bool are_under_rules; /* some have a tolerance rule already */
};

void places_add(struct places *places, const struct text_difference *text, struct slice line,
		const struct number_pair *numbers, const struct need *need);

/* From the narrowest to the widest. */
enum tolerance_reach { REACH_WORDS, REACH_LINES, REACH_FILE, REACH_FILE_BY_RULE, REACH_COUNT };

/* Add to `remedy` tolerances of that reach, on top of those of `matcher`.  False if there are none
 * that are few enough, and that leave the rules in force their say. */
bool places_remedy(struct remedy *remedy, const struct places *places, enum tolerance_reach reach,
		   const struct line_matcher *matcher, struct arena *arena);

#endif
