/* survey.h: go through the changed lines of a diff, and stop at the first that is no noise. */
#ifndef ADVISE_ADVICE_SURVEY_H
#define ADVISE_ADVICE_SURVEY_H

#include "advise/advice/places.h"

enum outlook {
	OUTLOOK_REAL,
	OUTLOOK_ORDER, /* the same lines, in an order that may be a result */
	OUTLOOK_FILTER, /* filter rules were added, and only a diff under them can tell more */
	OUTLOOK_NUMBERS, /* every line was seen, and all that differs is noise in `places` */
};

/* `remedy` holds the rules that `text` was filtered by besides the user's, and gains more. */
enum outlook survey(struct remedy *remedy, struct places *places,
		    const struct text_difference *text, struct comparer *comparer,
		    struct arena *arena);

#endif
