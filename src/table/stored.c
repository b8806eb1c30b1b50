#include "table/stored.h"

#include <inttypes.h>
#include <stdlib.h>

#include "table/json.h"

enum { ALIGNMENT = sizeof(uint64_t) };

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

struct cell stored_cell(const struct column *column, size_t row, char digits[NUMBER_TEXT_SIZE])
{
	const enum datatype type = column->datatype;
	const size_t size = datatype_size(type);

	if (column->masked && column->masked[row])
		return MASKED_CELL;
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

static void add_offset(struct string_cells *cells, uint64_t offset)
{
	buffer_add(&cells->offsets, (struct slice){ (const char *)&offset, sizeof(offset) });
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

static size_t values_size(const struct column *column, size_t rows)
{
	const size_t size = datatype_size(column->datatype);

	return size ? rows * size : (rows + 1) * sizeof(uint64_t);
}

static size_t strings_size(const struct column *column, size_t rows)
{
	return datatype_size(column->datatype) ? 0 :
						 (size_t)((const uint64_t *)column->values)[rows];
}

static size_t padding(uint64_t len)
{
	return (size_t)(-len % ALIGNMENT);
}

static void write_block(FILE *out, const void *data, size_t size)
{
	const uint64_t len = size, zero = 0;

	fwrite(&len, sizeof(len), 1, out);
	if (size > 0)
		fwrite(data, 1, size, out);
	fwrite(&zero, 1, padding(len), out);
}

static const struct tree *count_tree(struct arena *arena, uint64_t count)
{
	return tree_new_scalar(arena, TREE_INTEGER,
			       slice_of(arena_printf(arena, "%" PRIu64, count)));
}

static const struct tree *describe_column(const struct column *column, struct arena *arena)
{
	struct tree *const map = tree_new(arena, TREE_MAP);

	tree_set(arena, map, "name", tree_new_string(arena, column->name));
	tree_set(arena, map, "datatype", count_tree(arena, column->datatype));
	tree_set(arena, map, "unit", tree_new_string(arena, column->unit));
	if (column->subtype)
		tree_set(arena, map, "subtype", tree_new_string(arena, column->subtype));
	return map;
}

static const struct tree *describe_part(const struct part *part, struct arena *arena)
{
	struct tree *const map = tree_new(arena, TREE_MAP);
	struct tree *const shape = tree_new(arena, TREE_LIST);
	struct tree *const columns = tree_new(arena, TREE_LIST);

	for (size_t i = 0; i < part->rank; i++)
		tree_append(arena, shape, count_tree(arena, part->shape[i]));
	for (size_t i = 0; i < part->table.column_count; i++)
		tree_append(arena, columns, describe_column(&part->table.columns[i], arena));
	tree_set(arena, map, "name", tree_new_string(arena, part->name));
	tree_set(arena, map, "kind", count_tree(arena, part->kind));
	tree_set(arena, map, "shape", shape);
	tree_set(arena, map, "rows", count_tree(arena, part->table.row_count));
	tree_set(arena, map, "columns", columns);
	tree_set(arena, map, "meta", part->table.meta);
	return map;
}

void stored_write_part(FILE *out, const struct part *part, struct arena *arena)
{
	const char *const description = json_text(arena, describe_part(part, arena));
	const size_t rows = part->table.row_count;

	write_block(out, description, strlen(description));
	for (size_t i = 0; i < part->table.column_count; i++) {
		const struct column *const column = &part->table.columns[i];

		write_block(out, column->values, values_size(column, rows));
		write_block(out, column->strings, strings_size(column, rows));
		write_block(out, column->masked, column->masked ? rows : 0);
	}
}

void stored_write_end(FILE *out)
{
	write_block(out, NULL, 0);
}

static bool take_block(struct slice *out, struct slice *stream)
{
	uint64_t len;

	if (stream->len < sizeof(len))
		return false;
	memcpy(&len, stream->ptr, sizeof(len));
	*stream = slice_skip(*stream, sizeof(len));
	if (len > stream->len || padding(len) > stream->len - len)
		return false;
	*out = (struct slice){ stream->ptr, (size_t)len };
	*stream = slice_skip(*stream, out->len + padding(len));
	return true;
}

static uint64_t count_of(const struct tree *tree)
{
	return strtoull(tree->text.ptr, NULL, 10);
}

static bool read_column(struct column *out, const struct tree *description, size_t rows,
			struct slice *stream)
{
	const struct tree *const subtype = tree_get(description, "subtype");
	struct slice values, strings, masked;

	if (!take_block(&values, stream) || !take_block(&strings, stream) ||
	    !take_block(&masked, stream))
		return false;
	*out = (struct column){
		.name = tree_get(description, "name")->text.ptr,
		.datatype = (enum datatype)count_of(tree_get(description, "datatype")),
		.subtype = subtype ? subtype->text.ptr : NULL,
		.unit = tree_get(description, "unit")->text.ptr,
		.values = values.ptr,
		.strings = strings.ptr,
		.masked = masked.len > 0 ? (const uint8_t *)masked.ptr : NULL,
	};
	return values.len == values_size(out, rows) && strings.len == strings_size(out, rows);
}

static bool read_part(struct part *out, const struct tree *description, struct slice *stream,
		      struct arena *arena)
{
	const struct tree *const shape = tree_get(description, "shape");
	const struct tree *const columns = tree_get(description, "columns");
	uint64_t *const sizes = ARENA_ARRAY(arena, uint64_t, shape->len);

	for (size_t i = 0; i < shape->len; i++)
		sizes[i] = count_of(shape->items[i].value);
	*out = (struct part){
		.name = tree_get(description, "name")->text.ptr,
		.kind = (enum part_kind)count_of(tree_get(description, "kind")),
		.shape = sizes,
		.rank = shape->len,
		.table = { .columns = ARENA_ARRAY(arena, struct column, columns->len),
			   .column_count = columns->len,
			   .row_count = (size_t)count_of(tree_get(description, "rows")),
			   .meta = tree_get(description, "meta") },
	};
	for (size_t i = 0; i < columns->len; i++)
		if (!read_column(&out->table.columns[i], columns->items[i].value,
				 out->table.row_count, stream))
			return false;
	return true;
}

int stored_read(struct parts *out, struct slice stream, const char *path, struct arena *arena,
		struct error *err)
{
	struct slice block;

	while (take_block(&block, &stream)) {
		const struct tree *description;
		struct part part;

		if (block.len == 0)
			return 0;
		if (json_read(&description, block, IN_FILE(path), arena, err) < 0)
			return -1;
		if (!read_part(&part, description, &stream, arena))
			break;
		part.table.path = arena_printf(arena, "%s[%s]", path, part.name);
		if (table_index_names(&part.table, IN_FILE(part.table.path), arena, err) < 0)
			return -1;
		VEC_PUSH(arena, out, part);
	}
	return error_set(err, IN_FILE(path), "ttkit-read gave an incomplete answer");
}
