/* shortcut.h: pass over texts that are laid out alike, and differ only by noise in plain decimals.
 *
 * Equal bytes are skipped, and most numbers are not even parsed: two with the same sign, exponent
 * and leading digits are less than one unit of the last such digit apart. */
#ifndef COMPARE_TEXT_SHORTCUT_H
#define COMPARE_TEXT_SHORTCUT_H

#include "number/tolerance.h"

/* Any of these passes a number. */
struct shortcut {
	long significant; /* so many significant digits agree */
	long place; /* the digits agree down to this power of ten */
	double units; /* they are at most so many units of their last place apart */
	const struct tolerance *tolerance; /* it is within this; may be NULL */
};

/* It borrows `tolerance`.  With NULL, only equal bytes pass. */
struct shortcut shortcut_for(const struct tolerance *tolerance);

/* One that passes only what both do. */
struct shortcut shortcut_within_both(struct shortcut a, struct shortcut b);

/* How many bytes at the start of two texts, which start at lines, are equal but for digits that do
 * not matter.  Whole lines among them match; of the rest nothing is known. */
size_t agreeing_prefix(const struct shortcut *shortcut, struct slice standard, struct slice actual);

#endif
