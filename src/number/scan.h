/* scan.h: the one grammar of what is a quantity, in free text, in a cell or in a single value.
 *
 * Digits that are no quantity stay text: those of versions, addresses, dates, time stamps, hashes,
 * codes with leading zeros, colour escapes, and names such as `run_7`.  ttkit-rules(5) lists them.
 */
#ifndef NUMBER_SCAN_H
#define NUMBER_SCAN_H

#include "number/decimal.h"

struct number_scanner {
	const char *start, *at, *end;
	const char *after_number; /* where the last number or escape ended, or the start */
};

static inline struct number_scanner number_scanner_for(struct slice text)
{
	return (struct number_scanner){ text.ptr, text.ptr, slice_end(text), text.ptr };
}

/* The next number, which points into the text.  False at the end. */
bool scan_number(struct number_scanner *scanner, struct decimal *out);

/* Whether all of `text`, which has no type of its own, is one quantity. */
bool parse_quantity(struct decimal *out, struct slice text);

/* A decimal between blanks or punctuation is a quantity whatever stands further off, unless it has
 * so many digits before its point, or so few after it and follows the word "version". */
enum { TIME_STAMP_DIGITS = 14, MAX_VERSION_DECIMALS = 3 };
bool ends_in_version_word(struct slice before) __attribute__((pure));

#endif
