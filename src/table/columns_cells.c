#include "table/columns_split.h"

static bool starts_cell(const struct field_row *row, size_t index)
{
	const struct field *field = &row->items[index];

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
		const struct field *first = &row->items[row->cells.items[i]];
		const struct field *last = &row->items[row->cells.items[i + 1] - 1];
		struct slice name = slice_between(first->text.ptr, slice_end(last->text));

		if (first == last && first->kind == FIELD_QUOTED)
			name = (struct slice){ name.ptr + 1, name.len - 2 };
		strings_add(arena, &names, arena_string(arena, name));
	}
	return names;
}

struct cell_place legend_place(const struct legend *legend, size_t index)
{
	const struct field_indexes *parts = &legend->row.parts;
	size_t part = 0;

	while (parts->items[part + 1] <= index)
		part++;
	return (struct cell_place){ part, index - parts->items[part],
				    .ends_part =
					    parts->len > 2 && index + 2 == parts->items[part + 1] };
}

struct field_span columns_cell(const struct field_row *row, struct cell_place place)
{
	if (row->parts.len == 0)
		return (struct field_span){ place.cell, place.part == 0 && place.cell < row->len };
	if (place.part + 1 >= row->parts.len)
		return (struct field_span){ 0 };
	const size_t cell = row->parts.items[place.part] + place.cell;
	const size_t part_end = row->parts.items[place.part + 1] - 1;

	if (cell >= part_end)
		return (struct field_span){ 0 };
	const size_t first = row->cells.items[cell];

	return (struct field_span){ first, row->cells.items[place.ends_part ? part_end : cell + 1] -
						   first };
}
