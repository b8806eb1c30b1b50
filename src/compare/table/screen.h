/* screen.h: a quick look at many cells of two stored columns, with vector instructions.
 *
 * It settles the numbers that are clearly within the tolerance or clearly outside it.  Whatever is
 * near the limit, or unusual, is left in doubt for compare_cells(), which alone defines the
 * verdict.
 */
#ifndef COMPARE_TABLE_SCREEN_H
#define COMPARE_TABLE_SCREEN_H

#include "compare/table/tables.h"

enum { SCREEN_WORDS = 16, SCREEN_ROWS = 64 * SCREEN_WORDS };

/* A bit for each row. */
struct screened {
	uint64_t suspect[SCREEN_WORDS]; /* it is not known to pass */
	uint64_t failing[SCREEN_WORDS]; /* of those, it is known to fail */
};

struct screen {
	double share; /* a number is cleared only if its error is at most this share of its limit */
	bool uses_avx2;
};

/* Look at up to SCREEN_ROWS rows from `first` on.  False if none is suspect. */
bool screen_rows(struct screened *out, const struct column_pair *pair, size_t first, size_t count,
		 struct screen screen);

/* The largest finite magnitude in a column of float16 to float64, or 0. */
double largest_float(const struct column *column, size_t rows);

#endif
