/* movement.h: how the values of one quantity differ: a column, a block, a dataset or a path.
 *
 * It keeps counts and one example of each kind, so its size does not depend on how many values it
 * has seen.  Adding a value is cheap; the caller words only the examples. */
#ifndef COMPARE_MOVEMENT_H
#define COMPARE_MOVEMENT_H

#include <float.h>
#include <math.h>
#include <stdint.h>

#include "base/map.h"
#include "base/vec.h"
#include "number/decimal.h"

/* A value that failed. */
struct moved_value {
	double standard, actual;
	double standard_unit, actual_unit; /* of the last printed place; 0 if there is none */
	double limit; /* the largest error that would have passed */
	size_t row, actual_row; /* the caller's way to find it again */
	bool is_word; /* it is no pair of numbers */
	bool is_noise; /* if the caller can tell */
};

enum { EARLY_VALUES = 8 };

struct moved_value moved_decimals(const struct decimal *standard, const struct decimal *actual);

/* For numbers that were stored in binary, perhaps in single precision. */
static inline struct moved_value moved_floats(double standard, double actual, bool are_single)
{
	const double share = are_single ? 2 * FLT_EPSILON : 0;

	return (struct moved_value){ standard, actual, fabs(standard) * share,
				     fabs(actual) * share };
}

/* The error as a share of the larger magnitude, so at most 2. */
double relative_change(const struct moved_value *value);

enum example_kind {
	EXAMPLE_WORD, /* the first */
	EXAMPLE_OTHER_WORD, /* the first of them that becomes another word, or that tells of trouble
			     */
	EXAMPLE_NON_FINITE, /* the first that has become a NaN or an infinity, or else was one */
	EXAMPLE_NOISE, /* the one with the largest relative change */
	EXAMPLE_NEAR_ZERO, /* the largest error among values a billion times below the others */

	/* Of all the other values */
	EXAMPLE_WORST, /* the largest relative change that keeps its sign, if one does */
	EXAMPLE_LARGEST, /* the largest error */
	EXAMPLE_FIRST,
	EXAMPLE_SIGN, /* the largest error among those that change sign */
	EXAMPLE_KINDS
};

struct moved_example {
	size_t count; /* of the values of this kind; the rest is set only if there are any */
	struct moved_value value;
	double size; /* by which it was chosen */

	/* "Step 250" or "[3,4]", and the two values as written, NULL on a side that lacks it.
	 * `where` is NULL until this value has been described. */
	const char *where, *standard, *actual;
	char *room;
	size_t room_size;
};

/* Copy the three texts.  Doing so again mostly takes no more memory. */
void example_describe(struct moved_example *example, const char *where, const char *standard,
		      const char *actual, struct arena *arena);

/* The amounts that fit every value so far.  There is none if `low` is above `high`. */
struct fit {
	double low, high;
};

/* Start with all but the name zeroed. */
struct movement {
	const char *name;
	struct moved_example examples[EXAMPLE_KINDS];
	double scale; /* the largest magnitude so far; the caller may start it higher */

	/* Of the values that EXAMPLE_WORST counts */
	struct fit factor, offset; /* as far as the printed digits tell */
	double last_error, error_sum, largest_magnitude;
	double early_error; /* the largest among the first EARLY_VALUES */
	double most_places; /* the largest error in units of the last place; infinite without one */
	bool has_integers;

	uint64_t first_word; /* a hash of what EXAMPLE_WORD has become */

	/* The caller's, for a column whose rows follow one another.  They are about EXAMPLE_FIRST.
	 */
	bool starts_in_first_row;
	const char *row_before;
};

/* Returns a bit, 1 << kind, for each example that the value has become. */
unsigned movement_add(struct movement *movement, const struct moved_value *value);

/* The same for a value that is no pair of numbers, and has become `actual`. */
unsigned movement_add_word(struct movement *movement, const struct moved_value *value,
			   struct slice actual);

size_t movement_count(const struct movement *movement);

/* In order of first appearance.  A zeroed list is empty. */
struct movements {
	VEC_OF(struct movement *);
	struct map by_name;
};

/* The one of that name, which is added if need be. */
struct movement *movement_named(struct movements *movements, struct slice name,
				struct arena *arena);

/* Add what came later, such as another thread's share.  Its texts are borrowed. */
void movements_merge(struct movements *movements, const struct movement *later,
		     struct arena *arena);

#endif
