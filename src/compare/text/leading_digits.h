/* leading_digits.h: pass numbers without parsing them.
 *
 * Two numbers with the same sign, exponent and leading digits are less than one unit of the last
 * such digit apart.  Rounding noise mostly looks like that, and the tolerance mostly allows it. */
#ifndef COMPARE_TEXT_LEADING_DIGITS_H
#define COMPARE_TEXT_LEADING_DIGITS_H

#include "number/tolerance.h"

/* Either of these is enough. */
struct enough_digits {
	long significant; /* so many significant digits agree */
	long place; /* the digits agree down to this power of ten */
};

struct enough_digits enough_digits_for(const struct tolerance *tolerance);

/* How many bytes at the start of two texts, which start at lines, are equal but for digits that do
 * not matter.  Whole lines among them match; of the rest nothing is known. */
size_t agreeing_prefix(struct enough_digits enough, struct slice standard, struct slice actual);

#endif
