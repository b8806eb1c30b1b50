#include "table/vtk/array.h"

#include <stdlib.h>

#include "table/binary/records.h"
#include "table/json/scan.h"
#include "table/stored.h"

/* The numbers of an array, of which so many have been read. */
struct numbers {
	struct vtk_array array;
	enum datatype type;
	uint64_t count, done;
	struct slice words; /* what is left of an ASCII array */
	struct vtk_bytes bytes; /* of any other */
};

struct vtk_source {
	struct source source;
	struct numbers *numbers;
	const struct value_type *type;
};

static struct slice next_word(struct slice *text)
{
	const char *const end = slice_end(*text), *const start = skip_markup_space(text->ptr, end);
	const char *at = start;

	while (at < end && !is_markup_space(*at))
		at++;
	*text = slice_between(at, end);
	return slice_between(start, at);
}

/* A byte may be written with a sign or without, since the type of C's char varies. */
static bool parse_integer(uint64_t *out, struct slice word, enum datatype type)
{
	const size_t bits = datatype_size(type) * CHAR_BIT;
	const bool is_negative = *word.ptr == '-';
	const uint64_t half = UINT64_C(1) << (bits - 1), all = half - 1 + half;
	const struct slice digits = slice_skip(word, is_sign(*word.ptr));

	*out = 0;
	for (size_t i = 0; i < digits.len; i++)
		if (!is_digit(digits.ptr[i]) || __builtin_mul_overflow(*out, 10, out) ||
		    __builtin_add_overflow(*out, digits.ptr[i] - '0', out))
			return false;
	const uint64_t most = datatype_is_unsigned(type) ? (is_negative ? 0 : all) :
			      is_negative		 ? half :
			      bits == CHAR_BIT		 ? all :
							   half - 1;

	if (digits.len == 0 || *out > most)
		return false;
	*out = is_negative ? ~*out + 1 : *out;
	return true;
}

static bool parse_value(char *into, struct slice word, enum datatype type)
{
	const size_t size = datatype_size(type);
	uint64_t integer;
	double number;

	if (datatype_is_integer(type)) {
		if (!parse_integer(&integer, word, type))
			return false;
		memcpy(into, (char *)&integer + (IS_LITTLE_ENDIAN ? 0 : sizeof(integer) - size),
		       size);
		return true;
	}
	if (!parse_double(&number, word))
		return false;
	if (type == DATATYPE_FLOAT64) {
		memcpy(into, &number, size);
		return true;
	}
	const float single = (float)datatype_round(type, number);

	memcpy(into, &single, size);
	return true;
}

static int read_words(struct numbers *numbers, char *into, size_t count, struct error *err)
{
	const size_t size = datatype_size(numbers->type);

	for (size_t i = 0; i < count; i++) {
		const struct slice word = next_word(&numbers->words);

		if (!parse_value(into + i * size, word, numbers->type))
			return error_set(err, NOWHERE, "'%.*s' is no value of the type %s",
					 (int)MIN(word.len, 40), word.ptr, numbers->array.type);
	}
	return 0;
}

static int read_numbers(struct numbers *numbers, char *into, size_t count, struct error *err)
{
	const size_t size = datatype_size(numbers->type);

	numbers->done += count;
	if (numbers->array.is_ascii)
		return read_words(numbers, into, count, err);
	if (vtk_bytes_read(&numbers->bytes, into, count * size, err) < 0)
		return -1;
	if (numbers->done == numbers->count)
		vtk_bytes_release(&numbers->bytes);
	return 0;
}

static int rewind_numbers(struct numbers *numbers, struct error *err)
{
	const struct vtk_array *const array = &numbers->array;

	numbers->done = 0;
	numbers->words = array->input.rest;
	vtk_bytes_release(&numbers->bytes);
	return array->is_ascii ? 0 :
				 vtk_bytes_open(&numbers->bytes, array->input, array->storage, err);
}

static int read_box(const struct source *source, const struct box *box, struct piece *piece,
		    struct error *err)
{
	const struct vtk_source *const own = (const struct vtk_source *)source;
	struct numbers *const numbers = own->numbers;
	const size_t first = box_row(box, source->shape, 0), count = box_count(box);
	char *const values = buffer_reserve(&piece->received, count * source->row_size);

	if (first < numbers->done && rewind_numbers(numbers, err) < 0)
		return -1;
	while (count > 0 && numbers->done < first)
		if (read_numbers(numbers, values, MIN(count, first - numbers->done), err) < 0)
			return -1;
	if (read_numbers(numbers, values, count, err) < 0)
		return -1;
	records_to_columns(piece, own->type, values);
	return 0;
}

static void release_numbers(void *numbers)
{
	vtk_bytes_release(&((struct numbers *)numbers)->bytes);
}

static int count_numbers(struct numbers *numbers, uint64_t *room, struct error *err)
{
	const size_t size = datatype_size(numbers->type);

	if (rewind_numbers(numbers, err) < 0)
		return -1;
	if (numbers->array.is_ascii) {
		for (struct slice rest = numbers->words; next_word(&rest).len > 0;)
			numbers->count++;
		return 0;
	}
	if (numbers->bytes.size > *room)
		return error_set(err, NOWHERE, "the arrays would be far larger than the file");
	if (numbers->bytes.size % size != 0)
		return error_set(err, NOWHERE, "the data ends within a value");
	*room -= numbers->bytes.size;
	numbers->count = numbers->bytes.size / size;
	return 0;
}

/* Each string ends in a NUL. */
static size_t store_strings(struct column *column, struct slice bytes, struct arena *arena)
{
	struct string_cells cells = { 0 };
	size_t count = 0;

	for (struct slice string; bytes.len > 0; count++) {
		slice_cut(bytes, '\0', &string, &bytes);
		buffer_add(&cells.strings, string);
		string_cells_end_cell(&cells);
	}
	string_cells_finish(&cells, column, arena);
	return count;
}

/* Eight are in a byte, the first in its highest bit. */
static size_t store_bits(struct column *column, struct slice bytes, const struct vtk_array *array,
			 struct arena *arena)
{
	const size_t all = bytes.len * CHAR_BIT, wanted = array->tuples * array->components;
	uint8_t *const bits = ARENA_ARRAY(arena, uint8_t, all);

	for (size_t i = 0; i < all; i++)
		bits[i] =
			(unsigned char)bytes.ptr[i / CHAR_BIT] >> (CHAR_BIT - 1 - i % CHAR_BIT) & 1;
	column->values = bits;
	return wanted > 0 ? MIN(all, wanted) : all - all % array->components;
}

/* Strings and packed bits are rare, and are read whole. */
static int read_whole(struct table *table, struct numbers *numbers, struct arena *arena,
		      struct error *err)
{
	enum { MAX_WHOLE = 256 << 20 };

	if (numbers->count > MAX_WHOLE)
		return error_set(err, NOWHERE,
				 "an array of strings or bits may have at most 256 MiB");
	char *const bytes = arena_text(arena, numbers->count);
	const struct slice all = { bytes, numbers->count };

	if (read_numbers(numbers, bytes, all.len, err) < 0)
		return -1;
	table->row_count = table->columns->datatype == DATATYPE_STRING ?
				   store_strings(table->columns, all, arena) :
				   store_bits(table->columns, all, &numbers->array, arena);
	return 0;
}

static int set_shape(struct part *part, const struct vtk_array *array, struct arena *arena,
		     struct error *err)
{
	const size_t count = part->table.row_count;
	uint64_t *const shape = ARENA_ARRAY(arena, uint64_t, 2);

	shape[0] = count / array->components;
	shape[1] = array->components;
	part->shape = shape;
	part->rank = array->components > 1 ? 2 : 1;
	if (count > TABLE_MAX_ROWS)
		return error_set(err, NOWHERE, "an array may have at most %d values",
				 TABLE_MAX_ROWS);
	if (count % array->components != 0 || shape[0] < array->tuples)
		return error_set(err, NOWHERE, "there are only %zu values", count);
	return 0;
}

static int find_type(enum datatype *out, const char *name, struct arena *arena, struct error *err)
{
	if (strcmp(name, "Bit") == 0)
		*out = DATATYPE_UINT8;
	else if (!datatype_named(out, lower_case(arena, name)) || *out == DATATYPE_BOOL ||
		 *out == DATATYPE_FLOAT16 || *out == DATATYPE_FLOAT128)
		return error_set(err, NOWHERE, "'%s' is no type of VTK", name);
	return 0;
}

static const struct source *source_of(struct numbers *numbers, const struct part *part,
				      struct arena *arena)
{
	const struct vtk_array *const array = &numbers->array;
	const bool is_swapped =
		!array->is_ascii && array->storage.is_big_endian == IS_LITTLE_ENDIAN;
	const struct value_type *const type = number_type(numbers->type, is_swapped, arena);

	if (!array->input.is_base64 && !array->is_ascii && !array->storage.decompress)
		return records_source(type, numbers->bytes.data.rest.ptr, part->shape, NULL,
				      part->rank, arena);
	struct vtk_source *const own = ARENA_NEW(arena, struct vtk_source);

	*own = (struct vtk_source){
		{ read_box, part->shape, part->rank, type->size, .is_serial = true }, numbers, type
	};
	return &own->source;
}

int vtk_array_open(struct part *part, const struct vtk_array *array, uint64_t *room,
		   struct arena *arena, struct error *err)
{
	struct table *const table = &part->table;
	struct numbers *const numbers = ARENA_NEW(arena, struct numbers);
	enum datatype type;

	if (find_type(&type, array->type, arena, err) < 0)
		return -1;
	*numbers = (struct numbers){ *array, type == DATATYPE_STRING ? DATATYPE_INT8 : type };
	arena_defer(arena, release_numbers, numbers);
	if (count_numbers(numbers, room, err) < 0)
		return -1;
	table->columns = ARENA_NEW(arena, struct column);
	*table->columns = (struct column){ "value", type, .unit = "" };
	table->column_count = 1;
	table->row_count = numbers->count;
	if (type == DATATYPE_STRING || (strcmp(array->type, "Bit") == 0 && !array->is_ascii))
		return read_whole(table, numbers, arena, err) < 0 ?
			       -1 :
			       set_shape(part, array, arena, err);
	if (set_shape(part, array, arena, err) < 0)
		return -1;
	table->source = source_of(numbers, part, arena);
	return 0;
}
