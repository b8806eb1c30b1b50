/* stored.h: tables whose cells are stored by column.
 *
 * A column's `values` are an array of its stored datatype, where a bool is a byte and a float16 a
 * float.  If the datatype has no size, they are uint64_t offsets into `strings`, one more than
 * there are rows.  `masked` is NULL or has a byte for each row. */
#ifndef TABLE_STORED_H
#define TABLE_STORED_H

#include "table/table.h"

enum { MAX_FILLS = 2 };

/* One stored number, in the first bytes. */
union stored_number {
	uint8_t bits8;
	uint16_t bits16;
	uint32_t bits32;
	uint64_t bits64;
	float float32;
	double float64;
};

/* How the numbers that a file stores become a column's values. */
struct packing {
	enum datatype stored;
	double scale, offset; /* a value is the stored number times `scale`, plus `offset` */
	union stored_number fills[MAX_FILLS]; /* these stand for a masked cell */
	size_t fill_count;
};

/* If so, the column's datatype is float64. */
static inline bool packing_scales(const struct packing *packing)
{
	return packing->scale != 1 || packing->offset != 0;
}

static inline enum datatype stored_datatype(const struct column *column)
{
	return column->packing ? column->packing->stored : column->datatype;
}

/* The bytes of a stored value: its text, if the datatype has no size. */
static inline struct slice stored_bytes(const struct column *column, size_t row)
{
	const size_t size = datatype_size(stored_datatype(column));
	const uint64_t *const offsets = column->values;

	if (size > 0)
		return (struct slice){ (const char *)column->values + row * size, size };
	return slice_between(column->strings + offsets[row], column->strings + offsets[row + 1]);
}

/* An integer's text is written to `digits`. */
struct cell stored_cell(const struct column *column, size_t row, char digits[NUMBER_TEXT_SIZE]);

/* Whether the same bytes mean the same in two columns; and then whether two cells are such. */
bool stored_alike(const struct column *a, const struct column *b);
bool stored_cells_identical(const struct column *a, size_t a_row, const struct column *b,
			    size_t b_row);

/* Gathers the cells of a column that is stored as text.  A zeroed one is empty. */
struct string_cells {
	struct buffer strings; /* add a cell's text here, and then end it */
	struct buffer offsets;
};

void string_cells_end_cell(struct string_cells *cells);

/* Hand them to the column, and their memory to the arena. */
void string_cells_finish(struct string_cells *cells, struct column *column, struct arena *arena);

#endif
