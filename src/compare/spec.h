/* spec.h: all that decides a comparison, as the user wrote it.
 *
 * This is plain data that borrows its text.  Run records store it whole, so that a failure can be
 * shown and approved later.  A zeroed spec compares exactly.  Each member has a row in settings.h.
 */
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
	struct location at;
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): members are grouped by subject. */
struct compare_spec {
	struct filter_spec filter; /* by content, it applies to each string */

	/* A command with {} for the file.  What it prints is compared in the file's place. */
	const char *through;
	const char *through_folder; /* where it runs; NULL for the working directory */

	/* Numbers */
	struct setting absolute, relative, digits, scaled;
	enum tolerance_formula formula; /* of `absolute` and `relative` */

	/* Cap `absolute` at `relative` times the largest magnitude in the standard's column, list
	 * or lone value, unless that is 0. */
	bool cap_absolute;
	bool exact_integers; /* two integers must be equal, unless a rule covers them */
	struct rule_texts tolerance_rules; /* the first that covers a value decides */
	struct strings ignored; /* columns and paths at which any value passes, before all rules */

	/* Text */
	const char *split; /* floating_point_split, or NULL */
	bool ignore_space_change;

	/* Comparing by content.  Without a format, a binary file's first bytes may choose one, and
	 * in a folder any file's first bytes or suffix. */
	const char *format; /* "csv", "json" and so on */
	bool as_text; /* no format is chosen */

	/* Tables.  Units and datatypes are always compared. */
	struct strings keys; /* the columns that pair rows off */
	struct strings columns; /* only these; if there are none, all, and their order too */
	struct {
		VEC_OF(struct row_test);
	} row_tests; /* for both sides */
	const char *along; /* the column to interpolate along, or NULL */
	const char *interpolation; /* "linear" if NULL */
	bool allow_fewer_rows; /* under `along` */
	bool allow_no_rows; /* else it is an error if neither of two trees has a document */
	bool ignore_metadata; /* of a lone table and its columns; a CSV file's title still counts */

	/* Trees, and the metadata of tables */
	struct strings ignored_paths; /* from the root, with a glob for each step: "runs.*.id" */

	/* Globs.  If there are any, the tolerance holds only at and below such keys, and there a
	 * string of numbers counts as a list. */
	struct strings tolerance_keys;

	/* Strings, in cells and in trees */
	struct strings
		path_anchors; /* folder names: two paths are equal if they agree from one on */
	bool json_in_strings; /* two strings that both hold a JSON list or map are trees */
};

/* The file's tolerance, which borrows from `spec`.  What is not set is 0. */
int spec_tolerance(struct tolerance *out, const struct compare_spec *spec, struct error *err);

/* Whether it says how the rows of a table pair off. */
bool spec_pairs_rows(const struct compare_spec *spec);

/* Refuse settings that only a table can use, if the spec is that of a text. */
int spec_check_format(const struct compare_spec *spec, struct error *err);

#endif
