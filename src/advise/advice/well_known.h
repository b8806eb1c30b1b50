/* well_known.h: durations, dates, paths and ids in changed lines, as learn() knows them. */
#ifndef ADVISE_ADVICE_WELL_KNOWN_H
#define ADVISE_ADVICE_WELL_KNOWN_H

#include "advise/advice/remedy.h"

/* Start with only `comparer` and `arena` set. */
struct well_known {
	struct comparer *comparer;
	struct arena *arena;
	struct strings rules; /* that it has added */
	struct strings standard, actual; /* the lines that taught them */
};

/* Add to `remedy` the rules that make two lines equal, and tell whether there were any.
 * `among_noise` lets other numbers of the lines differ a little: the caller must judge those. */
bool hide_well_known(struct remedy *remedy, struct well_known *known, struct slice standard,
		     struct slice actual, bool among_noise);

/* Learn from all those lines at once, and if that takes fewer rules, put these in their place. */
void merge_well_known(struct remedy *remedy, const struct well_known *known);

#endif
