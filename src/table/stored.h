/* stored.h: tables whose cells are stored by column, and the stream that carries them from the
 * helper program ttkit-read.
 *
 * A column's `values` are an array of its datatype, where a bool is a byte and a float16 a float.
 * If the datatype has no size, they are uint64_t offsets into `strings`, one more than there are
 * rows.  `masked` is NULL or has a byte for each row.
 *
 * The stream is a series of blocks: a uint64_t length, the bytes, and padding to a multiple of
 * eight. Each part has a block of JSON that describes it, and three for each column.  An empty
 * block ends the stream. */
#ifndef TABLE_STORED_H
#define TABLE_STORED_H

#include <stdio.h>

#include "table/read.h"

/* The bytes of a stored value: its text, if the datatype has no size. */
static inline struct slice stored_bytes(const struct column *column, size_t row)
{
	const size_t size = datatype_size(column->datatype);
	const uint64_t *const offsets = column->values;

	if (size > 0)
		return (struct slice){ (const char *)column->values + row * size, size };
	return slice_between(column->strings + offsets[row], column->strings + offsets[row + 1]);
}

/* An integer's text is written to `digits`. */
struct cell stored_cell(const struct column *column, size_t row, char digits[NUMBER_TEXT_SIZE]);

/* Gathers the cells of a column that is stored as text.  A zeroed one is empty. */
struct string_cells {
	struct buffer strings; /* add a cell's text here, and then end it */
	struct buffer offsets;
};

void string_cells_end_cell(struct string_cells *cells);

/* Hand them to the column, and their memory to the arena. */
void string_cells_finish(struct string_cells *cells, struct column *column, struct arena *arena);

/* The caller checks the stream. */
void stored_write_part(FILE *out, const struct part *part, struct arena *arena);
void stored_write_end(FILE *out);

/* The parts point into `stream`, which is aligned.  `path` names the file that they came from. */
int stored_read(struct parts *out, struct slice stream, const char *path, struct arena *arena,
		struct error *err);

#endif
