/* scan.h: find the numbers in a line of free text.
 *
 * Digits that are no quantity stay text: those of versions, addresses, dates, hex values and names
 * such as `run_7` or `bus.1`.  ttkit-rules(5) gives the grammar. */
#ifndef NUMBER_SCAN_H
#define NUMBER_SCAN_H

#include "number/decimal.h"

struct number_scanner {
	const char *start, *at, *end;
	const char *after_number; /* where the last number ended, or the start */
};

static inline struct number_scanner number_scanner_for(struct slice text)
{
	return (struct number_scanner){ text.ptr, text.ptr, slice_end(text), text.ptr };
}

/* The next number, which points into the text.  False at the end. */
bool scan_number(struct number_scanner *scanner, struct decimal *out);

#endif
