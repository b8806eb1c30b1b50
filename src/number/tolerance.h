/* tolerance.h: the one record of how far two numbers may be apart, and the test itself.
 *
 * Under every formula NaN matches only NaN, and an infinity only one of its own sign. */
#ifndef NUMBER_TOLERANCE_H
#define NUMBER_TOLERANCE_H

#include "base/error.h"
#include "number/decimal.h"

/* With d = |actual - standard| and r = d / (min(|standard|, |actual|) + 100 * DBL_MIN): */
enum tolerance_formula {
	TOLERANCE_EITHER, /* d <= abs, or d <= rel * |standard|, or within `digits` */
	TOLERANCE_OF_LARGER, /* d <= max(rel * max(|standard|, |actual|), abs) */
	TOLERANCE_SUM, /* d <= abs + rel * |actual| */
	TOLERANCE_RATIO_OR_ABSOLUTE, /* r <= rel or d <= abs */
	TOLERANCE_RATIO_AND_ABSOLUTE, /* r <= rel and d <= abs */
	TOLERANCE_REMAINDER, /* d - rel * |actual| - abs <= 0, which rounds unlike the sum */
};

/* One amount of a tolerance.  For doubles, `value` is all that is needed. */
struct bound {
	double value;
	struct decimal written; /* set by bound_parse(), which decimals need */
};

/* A zeroed tolerance admits only equal values. */
struct tolerance {
	enum tolerance_formula formula;
	struct bound absolute, relative;
	struct bound digits; /* units of the finer last place; not for two integers, nor doubles */

	/* A difference of `scaled` times `scale` passes too, under any formula.  The caller sets
	 * `scale` to the largest finite magnitude in the block or column, and for a double that was
	 * an integer to 0.  A decimal that the standard writes as an integer never gets this. */
	struct bound scaled;
	double scale;

	bool admits_all; /* even a NaN against a number */
	bool has_exact_integers; /* two decimals that are both integers must be equal */
};

/* |actual - standard|, and the most that would have passed.  The error of a NaN or an infinity is 0
 * if it matches, else infinite. */
struct deviation {
	double error, limit;
};

/* Read a decimal that is not negative, with any white space round it.  `text` is borrowed, and
 * `name`, such as "absolute tolerance", is for the message. */
int bound_parse(struct bound *out, struct slice text, const char *name, struct location at,
		struct error *err);

/* Whether it can admit unequal values. */
bool tolerance_is_on(const struct tolerance *tolerance);

/* The test on doubles, evaluated as the formula is written.  `deviation` may be NULL. */
bool tolerance_admits(const struct tolerance *tolerance, double standard, double actual,
		      struct deviation *deviation);

/* Whether that test would pass the doubles nearest to two decimals by a clear margin, which is
 * quicker to tell. */
bool tolerance_surely_admits(const struct tolerance *tolerance, const struct decimal *standard,
			     const struct decimal *actual);

/* The same for two texts, by their leading digits alone, which is quicker still. */
bool tolerance_admits_by_look(const struct tolerance *tolerance, struct slice standard,
			      struct slice actual);

/* The test on decimals, by TOLERANCE_SUM, or else by TOLERANCE_EITHER, which is exact on them and
 * on the bounds as written.  Numbers with a point, no exponent and 18 or more digits before the
 * point also pass if they round to one finite double.  `deviation`, which may be NULL, is rounded.
 */
bool tolerance_admits_decimals(const struct tolerance *tolerance, const struct decimal *standard,
			       const struct decimal *actual, struct deviation *deviation);

/* The error as a multiple of the limit: 0 without an error, infinite without a limit. */
double deviation_ratio(struct deviation deviation);

#endif
