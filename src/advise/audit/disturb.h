/* disturb.h: how much of a wrong output a comparison would let through. */
#ifndef ADVISE_AUDIT_DISTURB_H
#define ADVISE_AUDIT_DISTURB_H

#include "compare/compare.h"
#include "filter/trace.h"

struct blindness {
	size_t tried, unnoticed;
	size_t numbers_tried, numbers_unnoticed; /* among those */
};

/* Change one line of `standard` at a time: a number by a hundredth or by one in its last place, a
 * letter, or the whole line.  The same text always gets the same changes.
 * `trace` gives its lines. */
struct blindness disturb(struct comparer *comparer, const struct compare_spec *spec,
			 struct slice standard, const struct filter_trace *trace);

#endif
