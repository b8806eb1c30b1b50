#include "table/binary/values.h"

#include <math.h>

#include "base/utf8.h"
#include "table/json.h"

/* Deflate packs zeros about a thousand times, and what was never written takes no room at all. */
enum { FREE_GIBIBYTES = 16, MAX_EXPANSION = 2000 };

const char *valid_text(struct arena *arena, struct slice text)
{
	struct buffer valid = { 0 };

	while (text.len > 0) {
		uint32_t code;
		const size_t len = *text.ptr ? utf8_decode(text, &code) : 0;

		if (len > 0)
			buffer_add(&valid, (struct slice){ text.ptr, len });
		else
			buffer_printf(&valid, "\\x%02X", (unsigned char)*text.ptr);
		text = slice_skip(text, MAX(len, 1));
	}
	return buffer_finish(&valid, arena).ptr;
}

const struct tree *string_tree(struct arena *arena, struct slice text)
{
	return tree_new_string(arena, valid_text(arena, text));
}

void add_json_string(struct buffer *json, struct slice text)
{
	struct arena *const arena = arena_new();

	buffer_add_string(json, json_text(arena, string_tree(arena, text)));
	arena_free(arena);
}

void add_json_value(struct buffer *json, const struct column *column, size_t index)
{
	char digits[NUMBER_TEXT_SIZE];
	const struct cell cell = stored_cell(column, index, digits);

	if (cell.kind == CELL_MASKED)
		buffer_add_string(json, "null");
	else if (cell.kind == CELL_BOOL)
		buffer_add_string(json, cell.number != 0 ? "true" : "false");
	else if (cell.text.ptr)
		buffer_add(json, cell.text);
	else if (isnan(cell.number))
		buffer_add_string(json, "NaN");
	else if (isinf(cell.number))
		buffer_add_string(json, cell.number < 0 ? "-Infinity" : "Infinity");
	else
		buffer_add_string(json, shortest_text(digits, column->datatype, cell.number));
}

void add_json_list(struct buffer *json, const struct column *column, size_t first, size_t count)
{
	buffer_add_char(json, '[');
	for (size_t i = 0; i < count; i++) {
		if (i > 0)
			buffer_add_char(json, ',');
		add_json_value(json, column, first + i);
	}
	buffer_add_char(json, ']');
}

size_t max_value_bytes(size_t file_size)
{
	return (size_t)MIN(ldexp(FREE_GIBIBYTES, 30) + (double)file_size * MAX_EXPANSION,
			   (double)(SIZE_MAX / 4));
}

int count_elements(size_t *out, const uint64_t *shape, size_t rank, size_t element_size,
		   size_t *allowance, struct error *err)
{
	double bytes = (double)MAX(element_size, 1);

	*out = 1;
	for (size_t i = 0; i < rank; i++) {
		bytes = shape[i] == 0 ? 0 : bytes * (double)shape[i];
		*out *= shape[i];
	}
	if (bytes > (double)*allowance)
		return error_set(
			err, NOWHERE,
			"the values would exceed the limit of %d GiB plus %d times the file's size",
			FREE_GIBIBYTES, MAX_EXPANSION);
	*allowance -= MIN((size_t)bytes, *allowance);
	return 0;
}

bool integer_datatype(enum datatype *out, size_t size, bool is_signed)
{
	for (*out = DATATYPE_INT8; datatype_is_integer(*out); ++*out)
		if (datatype_size(*out) == size && datatype_is_unsigned(*out) != is_signed)
			return true;
	return false;
}
