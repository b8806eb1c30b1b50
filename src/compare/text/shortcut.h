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
	double absolute, relative, digits; /* it is plain, and clearly within such a tolerance */
	const struct tolerance *tolerance; /* it is within this; may be NULL */
};

/* It borrows `tolerance`.  With NULL, only equal bytes pass. */
struct shortcut shortcut_for(const struct tolerance *tolerance);

/* One that passes only what both do. */
struct shortcut shortcut_within_both(struct shortcut a, struct shortcut b);

/* How many bytes at the start of two texts, which start at lines, are equal but for digits that do
 * not matter.  Whole lines among them match; of the rest nothing is known. */
size_t agreeing_prefix(const struct shortcut *shortcut, struct slice standard, struct slice actual);

/* Two plain decimals that differ only in digits after the point, in units of their last place. */
struct plain_difference {
	double standard, gap; /* magnitudes */
	long last_place;
};

/* For two lines of one length, from `*at` on.  Gives 1 and moves past their next difference, 0 if
 * there is no other, or -1 if it is not plain. */
int next_plain_difference(struct plain_difference *out, struct slice standard, const char *actual,
			  size_t *at);

/* Its error as a multiple of what the shortcut's amounts allow, to within ROUGH_RATIO_MARGIN. */
double rough_ratio(const struct shortcut *shortcut, struct plain_difference difference);
#define ROUGH_RATIO_MARGIN (1 + 0x1p-40)

#endif
