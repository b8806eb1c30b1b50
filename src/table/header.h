/* header.h: read a line of text as the header of a table.
 *
 * A comment mark before the first name and double quotes round any name are no part of it.  Between
 * blanks, a unit such as "(s)" belongs to the name before it.  Names point into the line. */
#ifndef TABLE_HEADER_H
#define TABLE_HEADER_H

#include "table/fields.h"

enum { MAX_HEADER_SEPARATORS = 6 };

/* The separators at which `line` could be cut, the likeliest first and BY_WHITE_SPACE last. `split`
 * is floating_point_split, or NULL.  Returns how many there are. */
size_t header_separators(const char *out[MAX_HEADER_SEPARATORS], struct slice line,
			 const char *split);

struct header_names {
	struct fields cells;
	bool skips_units;
};

struct header_names header_names_of(struct slice line, const char *separator);

/* False at the end. */
bool header_next_name(struct header_names *names, struct slice *out);

/* How many names are left. */
size_t header_width(struct header_names names);

/* The name in `header` of the cell of `row` that holds the byte `at`.  It is empty unless the two
 * lines have equally many cells, and more than one, and no name is a number. */
struct slice header_name_over(struct slice header, struct slice row, const char *at);

#endif
