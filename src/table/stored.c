#include "table/stored.h"

#include <stdlib.h>

static struct cell integer_cell(uint64_t magnitude, bool is_negative, char digits[NUMBER_TEXT_SIZE])
{
	const double number = is_negative ? -(double)magnitude : (double)magnitude;
	char *const end = digits + NUMBER_TEXT_SIZE, *start = end;

	do {
		*--start = (char)('0' + magnitude % 10);
		magnitude /= 10;
	} while (magnitude > 0);
	if (is_negative)
		*--start = '-';
	return (struct cell){ CELL_NUMBER, true, DATATYPE_INT64, number,
			      slice_between(start, end) };
}

static uint64_t unsigned_at(const void *values, size_t size, size_t row)
{
	switch (size) {
	case 1:
		return ((const uint8_t *)values)[row];
	case 2:
		return ((const uint16_t *)values)[row];
	case 4:
		return ((const uint32_t *)values)[row];
	default:
		return ((const uint64_t *)values)[row];
	}
}

static bool is_masked(const struct column *column, size_t row)
{
	const struct packing *const packing = column->packing;

	for (size_t i = 0; packing && i < packing->fill_count; i++) {
		const struct slice value = stored_bytes(column, row);

		if (memcmp(value.ptr, &packing->fills[i], value.len) == 0)
			return true;
	}
	return column->masked && column->masked[row];
}

static struct cell cell_as_stored(const struct column *column, size_t row,
				  char digits[NUMBER_TEXT_SIZE])
{
	const enum datatype type = stored_datatype(column);
	const size_t size = datatype_size(type);

	if (type == DATATYPE_STRING)
		return (struct cell){ column->subtype ? CELL_JSON : CELL_STRING,
				      .text = stored_bytes(column, row) };
	if (size == 0)
		return cell_of_text(stored_bytes(column, row), type);
	if (datatype_is_float(type))
		return (struct cell){ CELL_NUMBER, false, type,
				      size == sizeof(float) ?
					      ((const float *)column->values)[row] :
					      ((const double *)column->values)[row] };
	const uint64_t bits = unsigned_at(column->values, size, row);
	const uint64_t sign = UINT64_C(1) << (8 * size - 1);

	if (type == DATATYPE_BOOL)
		return cell_of_text(slice_of(bits ? "True" : "False"), type);
	if (datatype_is_unsigned(type) || !(bits & sign))
		return integer_cell(bits, false, digits);
	return integer_cell(sign - (bits - sign), true, digits);
}

struct cell stored_cell(const struct column *column, size_t row, char digits[NUMBER_TEXT_SIZE])
{
	const struct packing *const packing = column->packing;

	if (is_masked(column, row))
		return MASKED_CELL;
	const struct cell cell = cell_as_stored(column, row, digits);

	if (!packing || !packing_scales(packing))
		return cell;
	return (struct cell){ CELL_NUMBER, false, DATATYPE_FLOAT64,
			      cell.number * packing->scale + packing->offset };
}

static bool packings_equal(const struct packing *a, const struct packing *b)
{
	if (!a || !b)
		return a == b;
	return a->stored == b->stored && a->scale == b->scale && a->offset == b->offset &&
	       a->fill_count == b->fill_count &&
	       memcmp((const char *)a->fills, b->fills, a->fill_count * sizeof(*a->fills)) == 0;
}

bool stored_alike(const struct column *a, const struct column *b)
{
	return a->datatype == b->datatype && packings_equal(a->packing, b->packing);
}

bool stored_cells_identical(const struct column *a, size_t a_row, const struct column *b,
			    size_t b_row)
{
	return is_masked(a, a_row) == is_masked(b, b_row) &&
	       slice_equal(stored_bytes(a, a_row), stored_bytes(b, b_row));
}

static void add_offset(struct string_cells *cells, uint64_t offset)
{
	buffer_add(&cells->offsets, BYTES_OF(offset));
}

void string_cells_end_cell(struct string_cells *cells)
{
	if (cells->offsets.len == 0)
		add_offset(cells, 0);
	add_offset(cells, cells->strings.len);
}

void string_cells_finish(struct string_cells *cells, struct column *column, struct arena *arena)
{
	static const uint64_t no_cells[1];

	column->values = no_cells;
	if (cells->offsets.len > 0) {
		column->values = cells->offsets.data;
		arena_defer(arena, free, cells->offsets.data);
	}
	column->strings = buffer_finish(&cells->strings, arena).ptr;
	*cells = (struct string_cells){ 0 };
}
