/* column.h: follow one named column through a text that holds tables, messages and prose.
 *
 * A rule for the column may loosen or tighten, so no guess is safe.  Each line is surely a row,
 * surely none, or in doubt. */
#ifndef COMPARE_TEXT_COLUMN_H
#define COMPARE_TEXT_COLUMN_H

#include "compare/rules.h"
#include "compare/text/header.h"
#include "compare/text/row_shape.h"

/* The cells of a line from `first` to `last`, or with no separator all of it. */
struct cell_range {
	const char *separator;
	size_t first, last;
};

/* A line that holds the name, and what has come after it. */
struct headed_rows {
	struct layout layout;
	bool is_message; /* it does not read like a header */
	bool is_aside; /* it may only interrupt the table before it */
	bool has_rows;
	bool has_gap; /* an empty line has come since the header or the last row */
	bool may_have_ended;
	struct row_shape row; /* the last sure one */
	size_t other_width; /* of a header without the name, since that row */
};

enum { HEADER_BYTES_KEPT = 256 };

/* Start with all but `name` and `split` zero. */
struct column_finder {
	const char *name;
	const char *split; /* floating_point_split, or NULL */
	struct headed_rows nearest, earlier; /* their layouts differ */
	bool follows_row;
	char header[HEADER_BYTES_KEPT]; /* the start of the last that was no aside */
	size_t header_len;
};

/* Whether the next line has a cell in the column, and which it is or may be. */
enum certainty column_next(struct column_finder *finder, struct slice line, struct cell_range *out);

/* The same for a line whose place among the others is lost, which is always in doubt. */
struct cell_range column_guess(struct column_finder *finder, struct slice line);

static inline bool column_is_named(const struct column_finder *finder)
{
	return finder->nearest.layout.separator;
}

#endif
