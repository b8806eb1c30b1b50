/* comparison.h: the @Test statements of a .check file, as one check.
 *
 * Each file is read once, however many comparisons use it.  Comparing row by row takes no more
 * memory for a longer file; interpolating keeps the columns that it needs. */
#ifndef FORMAT_CHECK_CHECKS_COMPARISON_H
#define FORMAT_CHECK_CHECKS_COMPARISON_H

#include "base/map.h"
#include "model/trial.h"
#include "table/interpolate.h"

/* With neither member, it is no column in particular. */
struct column_ref {
	size_t number; /* from 1 */
	const char *text; /* a name or a formula */
};

enum test_type {
	TEST_ABSOLUTE,
	TEST_RELATIVE,
	TEST_RELATIVE_AND_ABSOLUTE,
	TEST_MIXED,
	TEST_AREA,
	TEST_MIXED_SUM,
};

/* As @TestType spells them.  NULL ends them, in the place of TEST_MIXED_SUM. */
extern const char *const test_type_names[];

struct criterion {
	enum test_type type;
	double precision, second_precision;
};

/* What it asks of each pair of values. */
struct tolerance criterion_tolerance(struct criterion criterion);

/* How the rows of two files are paired. */
struct sampling {
	bool interpolates;
	enum interpolation method;
	struct column_ref abscissa;
	bool allows_fewer_results;
};

enum { RESULTS, REFERENCE, SIDE_COUNT };

static inline int other_side(int side)
{
	return side == RESULTS ? REFERENCE : RESULTS;
}

struct compare_spec;

struct column_comparison {
	struct location at;
	const char *files[SIDE_COUNT]; /* as written */
	struct column_ref columns[SIDE_COUNT]; /* none, for all */
	struct criterion criterion;
	struct sampling sampling;
	const struct compare_spec
		*conversion; /* has the command that both files go through; or NULL */
};

/* The check's data. */
struct column_comparisons {
	VEC_OF(struct column_comparison);
	const char *folder; /* absolute */
	const struct strings *cleaned; /* the test removes these files, so its commands make them */
	const struct result *earlier; /* whose kept results are to be judged again; or NULL */
	struct map before; /* freshness.h's; empty if the file has no commands */
};

/* It gives the findings "Compare-1", "Compare-2" and so on. */
extern const struct check_type comparison_check;

static inline bool column_is_given(struct column_ref column)
{
	return column.number > 0 || column.text;
}

#endif
