#include "table/columns/columns_split.h"

static bool starts_cell(const struct field_row *row, size_t index)
{
	const struct column_field *field = &row->items[index];

	return index == 0 || field->kind == FIELD_SEPARATOR || field[-1].kind == FIELD_SEPARATOR ||
	       slice_end(field[-1].text) != field->text.ptr;
}

void columns_index_cells(struct field_row *row)
{
	VEC_PUSH(NULL, &row->parts, 0);
	for (size_t i = 0; i < row->len; i++) {
		if (starts_cell(row, i))
			VEC_PUSH(NULL, &row->cells, i);
		if (row->items[i].kind == FIELD_SEPARATOR)
			VEC_PUSH(NULL, &row->parts, row->cells.len);
	}
	VEC_PUSH(NULL, &row->cells, row->len);
	VEC_PUSH(NULL, &row->parts, row->cells.len);
}

struct strings columns_join_names(const struct field_row *row, struct arena *arena)
{
	struct strings names = { 0 };

	for (size_t i = 0; i + 1 < row->cells.len; i++) {
		const struct column_field *first = &row->items[row->cells.items[i]];
		const struct column_field *last = &row->items[row->cells.items[i + 1] - 1];
		struct slice name = slice_between(first->text.ptr, slice_end(last->text));

		if (first == last && first->kind == FIELD_QUOTED)
			name = (struct slice){ name.ptr + 1, name.len - 2 };
		strings_add(arena, &names, arena_string(arena, name));
	}
	return names;
}

static bool is_unit(const char *name)
{
	return (name[0] == '[' && slice_ends_with(slice_of(name), "]")) ||
	       (name[0] == '(' && slice_ends_with(slice_of(name), ")"));
}

/* The cells of a part, less the separator that ends it. */
static size_t part_width(const struct field_row *row, size_t part)
{
	if (row->parts.len == 0)
		return part == 0 ? row->len : 0;
	return part + 1 < row->parts.len ? row->parts.items[part + 1] - 1 - row->parts.items[part] :
					   0;
}

struct cell_place legend_place(const struct legend *legend, size_t index)
{
	const struct field_indexes *parts = &legend->row.parts;
	struct cell_place place = { 0 };

	while (parts->items[place.part + 1] <= index)
		place.part++;
	const size_t first = parts->items[place.part];

	place.cell = index - first;
	place.width = part_width(&legend->row, place.part);
	place.ends_part = parts->len > 2 && place.cell + 1 == place.width;
	if (parts->len == 2 && legend->row.len == legend->names.len)
		place.field_count = legend->row.len;
	for (size_t cell = 1; cell < place.width; cell++) {
		if (cell != place.cell && is_unit(legend->names.items[first + cell]) &&
		    !is_unit(legend->names.items[first + cell - 1])) {
			place.units++;
			place.earlier_units += cell < place.cell;
		}
	}
	return place;
}

/* The row `E=2` goes with the legend `key = value` field by field, and not cell by cell. */
static bool goes_by_field(const struct field_row *row, struct cell_place place)
{
	return row->len > 0 && row->len == place.field_count && row->parts.len <= 2;
}

struct field_span columns_cell(const struct field_row *row, struct cell_place place)
{
	const size_t width = part_width(row, place.part);
	const size_t offset = width < place.width ? place.cell - place.earlier_units : place.cell;

	if (goes_by_field(row, place))
		return (struct field_span){ place.cell, 1 };
	if (offset >= width)
		return (struct field_span){ 0 };
	if (row->parts.len == 0)
		return (struct field_span){ offset, 1 };
	const size_t *cells = &row->cells.items[row->parts.items[place.part]];

	return (struct field_span){ cells[offset],
				    cells[place.ends_part ? width : offset + 1] - cells[offset],
				    width < place.width - place.units &&
					    cells[offset] - cells[0] > offset };
}

bool columns_match_names(const struct field_row *row, struct cell_place place)
{
	const size_t width = part_width(row, place.part);

	return width == place.width || width == place.width - place.units || place.ends_part ||
	       goes_by_field(row, place);
}
