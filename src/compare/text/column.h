/* column.h: follow named columns through a text that holds tables among other lines.
 *
 * A column's header is the nearest line above that has its name as a cell, and its rows are the
 * lines that have a number and as many cells.  The table ends where an empty line is followed by
 * one that starts with a letter and is no row.  A rule may loosen or tighten, so whatever else may
 * be in the column is in doubt: lines of another width, and all that follows an empty line or a
 * remark. */
#ifndef COMPARE_TEXT_COLUMN_H
#define COMPARE_TEXT_COLUMN_H

#include <stdint.h>

#include "compare/rules.h"

/* The cells of a line from `first` to `last`, or with no separator all of it. */
struct cell_range {
	const char *separator;
	uint32_t first, last;
	size_t certainty; /* an enum certainty, but wide: ranges are compared by their bytes */
};

/* It lives in `arena`, and takes up to `room` names.  `split` is floating_point_split, or NULL. */
struct column_finder;
struct column_finder *column_finder_new(size_t room, const char *split, struct arena *arena);

/* Follow the column `name`, which is borrowed.  Returns its index. */
size_t column_finder_add(struct column_finder *finder, const char *name);

/* Read the next line.  One that `has_moved` has lost its place among the others, and is in doubt.
 * Returns false if all columns are just where they were in the line before. */
bool column_finder_next(struct column_finder *finder, struct slice line, bool has_moved);

/* Where the column is in that line: by its header, and by an earlier one whose table may go on. */
enum { MAX_COLUMN_PLACES = 2 };
void column_places(struct cell_range out[MAX_COLUMN_PLACES], const struct column_finder *finder,
		   size_t index);

bool column_is_named(const struct column_finder *finder, size_t index);

#endif
