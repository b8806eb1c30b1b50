/* options.h: how tables and trees are compared.  Plain data that borrows what it points to.  Zeroed
 * options compare all cells and paths exactly, but not a table's datatypes or metadata. */
#ifndef COMPARE_CONTENT_OPTIONS_H
#define COMPARE_CONTENT_OPTIONS_H

#include "number/tolerance.h"
#include "table/select.h"

struct filter;

/* Two numbers of a table that have been compared.  Its text lasts only for the call. */
struct compared_cell {
	const char *part; /* the HDU or object, or NULL */
	const char *name;
	size_t column, row; /* from 0: among the compared columns, and in the actual table */
	double standard, actual;
	struct deviation deviation; /* of close numbers, only if the tolerance is measured */
	bool is_close;
};

struct content_options {
	/* Numbers */
	const struct tolerance *tolerance; /* NULL for none */

	/* Cap the tolerance's absolute part at its relative part times the largest magnitude in the
	 * standard's column, list or lone value, unless that is 0. */
	bool cap_absolute;
	bool measure_tolerance; /* fill in `tolerance_used` */

	/* If not NULL, this sees every pair of numbers in a table, row by row, on one thread. */
	void (*watch)(void *watcher, const struct compared_cell *cell);
	void *watcher;

	/* Strings, in cells and in trees */
	const struct filter *standard_filter, *actual_filter; /* each string is a text; or NULL */
	/* Two strings that both hold a JSON list or map are compared as trees. */
	bool json_in_strings;

	/* Trees, and the metadata of tables */
	struct strings ignored_paths; /* from the root, a glob for each step: "schema_version",
					 "runs.*.id" */

	/* Globs.  If there are any, the tolerance holds only at and below such keys, and there a
	 * string of numbers counts as a list. */
	struct strings tolerance_keys;
	struct strings path_anchors; /* folders: paths are equal if they agree from one onward */

	/* Tables.  Units are always compared, and never converted. */
	struct strings columns; /* only these; if none, all, and their order too */
	struct row_filters filters; /* for both sides */
	struct strings keys; /* the columns that pair rows off; they must be unique */
	const char *along; /* the column to interpolate the standard along, or NULL */
	const char *interpolation; /* "linear" if NULL */
	bool allows_no_rows; /* else it is an error if neither side has a row left */
	bool datatypes;
	/* The table's and its columns'; a CSV file's title is compared even without. */
	bool metadata;
};

#endif
