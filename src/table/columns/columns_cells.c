#include "table/columns/columns_split.h"

#include <stdint.h>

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

static size_t cell_count(const struct field_row *row)
{
	return row->cells.len > 0 ? row->cells.len - 1 : row->len;
}

/* The index of a cell's first field. */
static size_t cell_start(const struct field_row *row, size_t cell)
{
	return row->cells.len > 0 ? row->cells.items[cell] : cell;
}

static bool has_separators(const struct field_row *row)
{
	return row->parts.len > 2;
}

/* The tabs before the last field. */
static unsigned inner_tabs(const struct field_row *row)
{
	return row->items[row->len - 1].tabs;
}

/* Some cells of a row. */
struct cell_run {
	size_t first, width;
};

/* Less the separator that ends it. */
static struct cell_run separated_part(const struct field_row *row, size_t part)
{
	const size_t *const starts = row->parts.items;

	if (row->parts.len == 0)
		return (struct cell_run){ 0, part == 0 ? row->len : 0 };
	if (part + 1 >= row->parts.len)
		return (struct cell_run){ 0 };
	return (struct cell_run){ starts[part], starts[part + 1] - 1 - starts[part] };
}

static size_t first_cell_after_tabs(const struct field_row *row, size_t tabs)
{
	size_t low = 0, high = cell_count(row);

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (row->items[cell_start(row, middle)].tabs < tabs)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static struct cell_run tabbed_part(const struct field_row *row, size_t part)
{
	const size_t first = first_cell_after_tabs(row, part);

	return (struct cell_run){ first, first_cell_after_tabs(row, part + 1) - first };
}

size_t columns_cell_field(const struct field_row *row, size_t index)
{
	if (!has_separators(row) && inner_tabs(row) == 0)
		return index;
	const struct cell_run cells =
		has_separators(row) ? separated_part(row, index) : tabbed_part(row, index);

	return cells.width > 0 ? cell_start(row, cells.first) : SIZE_MAX;
}

static struct part_place place_in_part(const struct legend *legend, size_t index, size_t part,
				       struct cell_run names)
{
	struct part_place place = { part, index - names.first, names.width };

	place.ends_part = place.cell + 1 == place.width;
	for (size_t cell = 1; cell < place.width; cell++) {
		if (cell != place.cell && is_unit(legend->names.items[names.first + cell]) &&
		    !is_unit(legend->names.items[names.first + cell - 1])) {
			place.units++;
			place.earlier_units += cell < place.cell;
		}
	}
	return place;
}

/* Beside separators, tabs are only padding. */
static bool is_cut_at_tabs(const struct field_row *legend)
{
	return !has_separators(legend) && inner_tabs(legend) > 0;
}

struct cell_place legend_place(const struct legend *legend, size_t index)
{
	const struct field_row *const row = &legend->row;
	struct cell_place place = { row };
	size_t part = 0;

	while (row->parts.items[part + 1] <= index && part + 2 < row->parts.len)
		part++;
	place.by_separators = place_in_part(legend, index, part, separated_part(row, part));
	place.by_separators.ends_part &= has_separators(row);
	if (!has_separators(row) && row->len == legend->names.len)
		place.field_count = row->len;
	if (!is_cut_at_tabs(row))
		return place;
	part = row->items[cell_start(row, index)].tabs;
	place.by_tabs = place_in_part(legend, index, part, tabbed_part(row, part));
	for (size_t i = 1; i < row->len; i++)
		place.may_be_aligned |= row->items[i].tabs > row->items[i - 1].tabs + 1;
	return place;
}

static bool names_spell(const struct legend *legend, struct cell_run names, const char *heading)
{
	for (size_t i = 0; i < names.width; i++) {
		const char *const name = legend->names.items[names.first + i];

		if ((i > 0 && *heading++ != ' ') || !slice_starts_with(slice_of(heading), name))
			return false;
		heading += strlen(name);
	}
	return names.width > 0 && !*heading;
}

bool legend_find_heading(const struct legend *legend, const char *heading, struct cell_place *out)
{
	const struct field_row *const row = &legend->row;
	const bool by_tabs = is_cut_at_tabs(row);
	const size_t count = by_tabs ? inner_tabs(row) + 1 : row->parts.len - 1;

	for (size_t part = 0; part < count && count > 1; part++) {
		const struct cell_run names =
			by_tabs ? tabbed_part(row, part) : separated_part(row, part);

		if (!names_spell(legend, names, heading))
			continue;
		*out = legend_place(legend, names.first);
		if (names.width > 1) {
			*out = (struct cell_place){ row, .may_be_aligned = out->may_be_aligned };
			*(by_tabs ? &out->by_tabs : &out->by_separators) =
				(struct part_place){ part, .width = 1, .ends_part = true };
		}
		return true;
	}
	return false;
}

static bool has_point(const struct column_field *field)
{
	return field->kind == FIELD_NUMBER && memchr(field->text.ptr, '.', field->text.len);
}

bool columns_run_together(const struct column_field *fields, size_t count)
{
	return count > 2 && has_point(&fields[0]) && slice_is(fields[1].text, "-") &&
	       slice_end(fields[0].text) == fields[1].text.ptr && has_point(&fields[2]);
}

static size_t count_run_together(const struct field_row *row, size_t first_cell, size_t end_cell)
{
	const size_t end = cell_start(row, end_cell);
	size_t count = 0;

	for (size_t i = cell_start(row, first_cell); i < end; i++)
		count += columns_run_together(&row->items[i], end - i);
	return count;
}

/* Whether a row has numbers up to the last name, and from there on a remark of several cells. */
static bool ends_in_remark(const struct field_row *row, const struct field_row *legend)
{
	const size_t last = cell_count(legend) - 1;

	if (cell_count(row) <= last || row->items[row->len - 1].kind == FIELD_NUMBER)
		return false;
	for (size_t cell = 0; cell < last; cell++) {
		const enum field_kind kind = row->items[cell_start(row, cell)].kind;

		if (kind != FIELD_NUMBER && kind != FIELD_SEPARATOR)
			return false;
	}
	return row->items[cell_start(row, last)].kind == FIELD_WORD;
}

/* Of a part that has neither a cell for each name, nor one for each but the units. */
static enum cell_doubt doubt_of_uneven(const struct field_row *row, struct cell_run cells,
				       const struct part_place *place, size_t offset)
{
	if (cells.width > place->width)
		return place->ends_part ? DOUBT_NONE : DOUBT_UNEVEN;
	if (count_run_together(row, cells.first, cells.first + MIN(offset, cells.width)) > 0)
		return DOUBT_RUN_TOGETHER;
	const size_t hidden = count_run_together(row, cells.first, cells.first + cells.width);

	return cells.width + hidden == place->width - place->units ? DOUBT_NONE : DOUBT_UNEVEN;
}

static struct field_span span_in_part(const struct field_row *row, struct cell_run cells,
				      const struct part_place *place)
{
	const size_t offset = place->cell - (cells.width < place->width ? place->earlier_units : 0);
	struct field_span span = { 0 };

	if (cells.width == 0)
		return span;
	if (cells.width != place->width && cells.width != place->width - place->units)
		span.doubt = doubt_of_uneven(row, cells, place, offset);
	if (offset < cells.width) {
		const size_t end = place->ends_part ? cells.width : offset + 1;

		span.first = cell_start(row, cells.first + offset);
		span.count = cell_start(row, cells.first + end) - span.first;
	}
	return span;
}

/* A separator in a cell, or a first column with no name, shifts the rest. */
static bool has_spare_parts(const struct field_row *row, const struct field_row *legend)
{
	if (!has_separators(legend) || row->decimal_comma.ptr)
		return false;
	for (size_t part = legend->parts.len - 1; part + 1 < row->parts.len; part++)
		if (separated_part(row, part).width > 0)
			return true;
	return false;
}

/* The row `E=2` goes with the legend `key = value` field by field, and not cell by cell. */
static bool goes_by_field(const struct field_row *row, const struct cell_place *place)
{
	return row->len > 0 && row->len == place->field_count && !has_separators(row);
}

static struct field_span span_by_separators(const struct field_row *row,
					    const struct cell_place *place)
{
	const struct part_place *const name = &place->by_separators;

	if (name->width == 0)
		return (struct field_span){ .doubt = row->len > 0 ? DOUBT_UNEVEN : DOUBT_NONE };
	if (goes_by_field(row, place))
		return (struct field_span){ name->cell, 1 };
	struct field_span span = span_in_part(row, separated_part(row, name->part), name);

	if (has_spare_parts(row, place->legend))
		span.doubt = DOUBT_UNEVEN;
	if (span.doubt == DOUBT_UNEVEN && span.count > 0 && ends_in_remark(row, place->legend))
		span.doubt = DOUBT_NONE;
	return span;
}

struct field_span columns_cell(const struct field_row *row, const struct cell_place *place)
{
	const struct field_span plain = span_by_separators(row, place);

	if (place->by_tabs.width == 0 || row->len == 0 || row->tabs == 0 ||
	    inner_tabs(row) > place->legend->tabs)
		return plain;
	const bool is_plain_sure = plain.count > 0 && !plain.doubt;

	/* A row with too few tabs leaves out its last empty cells, unless blanks explain it. */
	if (row->tabs < inner_tabs(place->legend) && (is_plain_sure || place->may_be_aligned))
		return plain;
	struct field_span span =
		span_in_part(row, tabbed_part(row, place->by_tabs.part), &place->by_tabs);

	if (place->may_be_aligned && is_plain_sure &&
	    (span.count == 0 || span.first != plain.first))
		span.doubt = DOUBT_TABS;
	return span;
}
