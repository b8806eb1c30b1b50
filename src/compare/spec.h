/* spec.h: how two files are to be compared, as the user wrote it.
 *
 * This is plain data that borrows its text.  Run records store it, so that a failure can be shown
 * and approved later.  A zeroed spec compares bytes. */
#ifndef COMPARE_SPEC_H
#define COMPARE_SPEC_H

#include "base/string_list.h"
#include "filter/spec.h"
#include "number/tolerance.h"

/* A value and where it was set.  `text` is NULL if it was not. */
struct setting {
	const char *text;
	struct location at;
};

/* A test that rows must pass: one of row_operator_names, and its value as JSON. */
struct row_test {
	const char *column, *test, *value;
};

struct compare_spec {
	struct filter_spec filter;
	struct setting absolute, relative, digits;
	struct rule_texts tolerance_rules;
	const char *split; /* floating_point_split, or NULL */

	/* Comparing by content. */
	const char *format; /* "csv", "json" and so on; NULL for text */
	struct strings keys; /* the columns that pair rows off */
	struct strings columns; /* only these, if there are any */
	struct {
		VEC_OF(struct row_test);
	} row_tests;
	const char *along; /* the column to interpolate along, or NULL */
	const char *interpolation; /* "linear" if NULL */
};

/* The file's tolerance, which borrows from `spec`.  What is not set is 0. */
int spec_tolerance(struct tolerance *out, const struct compare_spec *spec, struct error *err);

/* Refuse settings that only a table can use, if the spec is that of a text. */
int spec_check_format(const struct compare_spec *spec, struct error *err);

#endif
