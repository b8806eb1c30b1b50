/* row_shape.h: what a line looks like as a row of a table, found without parsing its numbers. */
#ifndef COMPARE_TEXT_ROW_SHAPE_H
#define COMPARE_TEXT_ROW_SHAPE_H

#include "table/fields.h"

struct row_shape {
	size_t cells; /* as cells_of() gives them */
	size_t words, numbers; /* pieces between blanks and separators, known by their first byte */
	bool starts_with_word;
	bool ends_in_separator;
};

struct row_shape row_shape_of(struct slice line, const char *separator);

#endif
