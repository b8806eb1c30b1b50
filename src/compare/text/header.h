/* header.h: read a line as the header of a table. */
#ifndef COMPARE_TEXT_HEADER_H
#define COMPARE_TEXT_HEADER_H

#include "compare/text/fields.h"

/* Where a header puts one column. */
struct layout {
	const char *separator; /* NULL if there is no header */
	size_t field, cells;
};

/* False if no cell of `line` is `name`.  `split` is floating_point_split, or NULL. */
bool header_find(struct layout *out, struct slice line, const char *name, const char *split);

/* How many columns `line` would name. */
size_t header_width(struct slice line, const char *separator);

/* Whether they have a cell in common besides `name`. */
bool headers_share_a_name(struct slice a, struct slice b, const char *separator, const char *name);

/* Whether the first word of `line` says so. */
bool is_warning(struct slice line);

/* Whether `line` reads more like "note: low energy" or "energy 1.5" than like a header. */
bool is_message(struct slice line, const char *name);

#endif
