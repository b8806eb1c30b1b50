#include "table/binary/records.h"

#include <float.h>
#include <math.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "base/machine.h"
#include "base/string_list.h"
#include "base/utf8.h"
#include "table/binary/values.h"
#include "table/json.h"

struct value_type *number_type(enum datatype datatype, bool is_swapped, struct arena *arena)
{
	struct value_type *const type = ARENA_NEW(arena, struct value_type);
	const size_t size = datatype == DATATYPE_FLOAT16 ? 2 : datatype_size(datatype);

	*type = (struct value_type){ VALUE_NUMBER, size, is_swapped && size > 1, datatype,
				     datatype_name(datatype) };
	return type;
}

struct value_type *fixed_string_type(size_t size, struct arena *arena)
{
	struct value_type *const type = ARENA_NEW(arena, struct value_type);

	*type = (struct value_type){ VALUE_FIXED_STRING, size, false, DATATYPE_STRING, "string" };
	return type;
}

void name_nested_type(struct value_type *type, struct arena *arena)
{
	struct strings words = { 0 };

	for (size_t i = 0; i < type->member_count; i++)
		strings_add(arena, &words,
			    arena_printf(arena, "%s: %s", type->members[i].name,
					 type->members[i].type->name));
	for (size_t i = 0; i < type->rank; i++)
		strings_add(arena, &words, arena_printf(arena, "%zu", (size_t)type->shape[i]));
	type->name = type->class == VALUE_COMPOUND ?
			     arena_printf(arena, "{%s}", strings_join(arena, &words, ", ")) :
			     arena_printf(arena, "%s[%s]", type->element->name,
					  strings_join(arena, &words, ","));
}

static float float_of_half(uint16_t bits)
{
	enum { FRACTION_BITS = 10, ONE = 1 << FRACTION_BITS, TOP_EXPONENT = 31, BIAS = 15 };
	const int exponent = bits >> FRACTION_BITS & TOP_EXPONENT, fraction = bits & (ONE - 1);
	float magnitude = fraction ? NAN : INFINITY;

	if (exponent < TOP_EXPONENT)
		magnitude = ldexpf((float)(exponent ? ONE + fraction : fraction),
				   MAX(exponent, 1) - BIAS - FRACTION_BITS);
	return bits >> 15 ? -magnitude : magnitude;
}

enum { VECTOR_BYTES = 32 };

#ifdef __x86_64__
/* For numbers with no gaps between them.  Returns how many it has done. */
static __attribute__((target("avx2"))) size_t swap_with_avx2(char *to, const char *from,
							     size_t count, size_t size)
{
	const __m128i places = _mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
	const __m256i order =
		_mm256_broadcastsi128_si256(_mm_xor_si128(places, _mm_set1_epi8((char)(size - 1))));
	size_t at = 0;

	for (; at + VECTOR_BYTES <= count * size; at += VECTOR_BYTES)
		_mm256_storeu_si256(
			(void *)(to + at),
			_mm256_shuffle_epi8(_mm256_loadu_si256((const void *)(from + at)), order));
	return at / size;
}
#endif

/* With a constant `size`, each number takes a few instructions. */
static inline void swap_each(char *to, const char *from, size_t step, size_t count, size_t size)
{
	for (size_t i = 0; i < count; i++) {
		uint64_t word = 0;

		memcpy(&word, from + i * step, size);
		word = __builtin_bswap64(word);
		memcpy(to + i * size, (const char *)&word + sizeof(word) - size, size);
	}
}

static void swap_numbers(char *to, const char *from, size_t step, size_t count, size_t size)
{
#ifdef __x86_64__
	const size_t done = step == size && count >= VECTOR_BYTES && has_avx2() ?
				    swap_with_avx2(to, from, count, size) :
				    0;

	to += done * size;
	from += done * size;
	count -= done;
#endif
	if (size == sizeof(uint16_t))
		swap_each(to, from, step, count, sizeof(uint16_t));
	else if (size == sizeof(uint32_t))
		swap_each(to, from, step, count, sizeof(uint32_t));
	else
		swap_each(to, from, step, count, sizeof(uint64_t));
}

/* Copy numbers that lie `step` bytes apart, and give them the form of stored.h. */
static void copy_numbers(char *to, const struct value_type *type, const char *from, size_t step,
			 size_t count)
{
	if (type->is_swapped)
		swap_numbers(to, from, step, count, type->size);
	else
		copy_box(to, &type->size, from, &step, &(uint64_t){ count }, 1, type->size);
	for (size_t i = count; type->size < datatype_size(type->datatype) && i-- > 0;) {
		uint16_t half;

		memcpy(&half, to + i * sizeof(half), sizeof(half));
		memcpy(to + i * sizeof(float), &(float){ float_of_half(half) }, sizeof(float));
	}
}

static void add_number(struct buffer *json, const struct value_type *type, const char *at)
{
	union stored_number number;

	copy_numbers((char *)&number, type, at, type->size, 1);
	add_json_value(json, &(struct column){ .datatype = type->datatype, .values = &number }, 0);
}

static void add_long_double(struct buffer *text, const char *at)
{
	long double value;

	memcpy(&value, at, sizeof(value));
	if (isfinite(value))
		buffer_printf(text, "%.*Lg", LDBL_DECIMAL_DIG, value);
	else
		buffer_add_string(text, isnan(value) ? "NaN" :
					value < 0    ? "-Infinity" :
						       "Infinity");
}

static struct slice fixed_string(const struct value_type *type, const char *at)
{
	const char padding = type->padding == PADDED_BY_BLANKS ? ' ' : '\0';
	struct slice text = { at, type->padding == ENDED_BY_NUL ? strnlen(at, type->size) :
								  type->size };

	while (text.len > 0 && text.ptr[text.len - 1] == padding)
		text.len--;
	return text;
}

/* The path of the object, since its address says nothing; nothing for a null reference. */
static const char *referred_name(const struct value_type *type, const char *at)
{
	const char *const name = map_get(type->names, (struct slice){ at, type->size });

	for (size_t i = 0; !name && i < type->size; i++)
		if (at[i])
			return "(an object with no name)";
	return name;
}

/* What is no character is written as an escape, so that it still counts. */
static void add_utf32(struct buffer *text, const struct value_type *type, const char *at)
{
	size_t len = type->size;
	uint32_t code;

	while (len > 0 && memcmp(at + len - sizeof(code), &(uint32_t){ 0 }, sizeof(code)) == 0)
		len -= sizeof(code);
	for (size_t i = 0; i < len; i += sizeof(code)) {
		memcpy(&code, at + i, sizeof(code));
		code = type->is_swapped ? __builtin_bswap32(code) : code;
		if (code > 0x10FFFF)
			buffer_printf(text, "\\U%08X", code);
		else
			text->len += utf8_encode(code, buffer_reserve(text, UTF8_MAX_BYTES));
	}
}

/* For a type that is neither a number nor made of others. */
static void add_text(struct buffer *text, const struct value_type *type, const char *at)
{
	const char *string = NULL;

	switch (type->class) {
	case VALUE_LONG_DOUBLE:
		add_long_double(text, at);
		break;
	case VALUE_FIXED_STRING:
		buffer_add(text, fixed_string(type, at));
		break;
	case VALUE_UTF32_STRING:
		add_utf32(text, type, at);
		break;
	case VALUE_TIME:
		add_number(text, type->element, at);
		break;
	case VALUE_STRING_POINTER:
		memcpy(&string, at, sizeof(string));
		break;
	case VALUE_ENUM:
		string = map_get(type->names, (struct slice){ at, type->size });
		if (!string)
			add_number(text, type->element, at);
		break;
	case VALUE_REFERENCE:
		string = referred_name(type, at);
		break;
	default:
		for (size_t i = 0; i < type->size; i++)
			buffer_printf(text, "%02x", (unsigned char)at[i]);
	}
	if (string)
		buffer_add_string(text, string);
}

static void add_json(struct buffer *json, const struct value_type *type, const char *at);

/* Nested lists, moving `*at` past their elements. */
static void add_lists(struct buffer *json, const struct value_type *element, const uint64_t *shape,
		      size_t rank, const char **at)
{
	if (rank == 0) {
		add_json(json, element, *at);
		*at += element->size;
		return;
	}
	buffer_add_char(json, '[');
	for (uint64_t i = 0; i < *shape; i++) {
		if (i > 0)
			buffer_add_char(json, ',');
		add_lists(json, element, shape + 1, rank - 1, at);
	}
	buffer_add_char(json, ']');
}

static void add_members(struct buffer *json, const struct value_type *type, const char *at)
{
	buffer_add_char(json, '{');
	for (size_t i = 0; i < type->member_count; i++) {
		if (i > 0)
			buffer_add_char(json, ',');
		add_json_string(json, slice_of(type->members[i].name));
		buffer_add_char(json, ':');
		add_json(json, type->members[i].type, at + type->members[i].offset);
	}
	buffer_add_char(json, '}');
}

static void add_json(struct buffer *json, const struct value_type *type, const char *at)
{
	struct buffer text = { 0 };
	struct sequence sequence;

	switch (type->class) {
	case VALUE_NUMBER:
		add_number(json, type, at);
		break;
	case VALUE_LONG_DOUBLE:
		add_long_double(json, at);
		break;
	case VALUE_COMPOUND:
		add_members(json, type, at);
		break;
	case VALUE_ARRAY:
		add_lists(json, type->element, type->shape, type->rank, &at);
		break;
	case VALUE_SEQUENCE:
		memcpy(&sequence, at, sizeof(sequence));
		at = sequence.items;
		add_lists(json, type->element, &(uint64_t){ sequence.len }, 1, &at);
		break;
	default:
		add_text(&text, type, at);
		if (type->tag)
			buffer_printf(&text, " %s", type->tag);
		add_json_string(json, buffer_slice(&text));
		buffer_release(&text);
	}
}

int records_to_tree(const struct tree **out, const struct value_type *type, const char *data,
		    const uint64_t *shape, size_t rank, struct arena *arena, struct error *err)
{
	struct buffer json = { 0 };

	add_lists(&json, type, shape, rank, &data);
	return json_read(out, buffer_finish(&json, arena), NOWHERE, arena, err);
}

static struct member member_for_column(const struct value_type *type, size_t index)
{
	return type->class == VALUE_COMPOUND ? type->members[index] :
					       (struct member){ "value", 0, type };
}

static bool is_nested(const struct value_type *type)
{
	return type->class >= VALUE_COMPOUND;
}

void records_describe(struct table *table, const struct value_type *type, struct arena *arena)
{
	table->column_count = type->class == VALUE_COMPOUND ? type->member_count : 1;
	table->columns = ARENA_ARRAY(arena, struct column, table->column_count);
	for (size_t i = 0; i < table->column_count; i++) {
		const struct member member = member_for_column(type, i);

		table->columns[i] =
			(struct column){ member.name, member.type->datatype,
					 is_nested(member.type) ? member.type->name : NULL,
					 member.type->tag ? member.type->tag : "" };
	}
}

static const void *gather_numbers(struct piece *piece, const struct value_type *type,
				  const char *data, size_t step)
{
	const size_t count = piece->table.row_count, size = datatype_size(type->datatype);
	const bool is_alone = step == type->size;
	struct buffer *const spare =
		data == piece->gathered.data ? &piece->decoded : &piece->gathered;

	if (is_alone && step == size && !type->is_swapped && (uintptr_t)data % size == 0)
		return data;
	char *const numbers = is_alone ? buffer_reserve(spare, count * size) :
					 arena_alloc(piece->arena, count, size);

	copy_numbers(numbers, type, data, step, count);
	return numbers;
}

void records_to_columns(struct piece *piece, const struct value_type *type, const char *data)
{
	for (size_t i = 0; i < piece->table.column_count; i++) {
		const struct member member = member_for_column(type, i);
		const char *at = data + member.offset;
		struct column *const column = &piece->table.columns[i];
		struct string_cells cells = { 0 };

		if (member.type->class == VALUE_NUMBER) {
			column->values = gather_numbers(piece, member.type, at, type->size);
			continue;
		}
		for (size_t row = 0; row < piece->table.row_count; row++, at += type->size) {
			(is_nested(member.type) ? add_json : add_text)(&cells.strings, member.type,
								       at);
			string_cells_end_cell(&cells);
		}
		string_cells_finish(&cells, column, piece->arena);
	}
}

struct records {
	struct source source;
	const struct value_type *type;
	const char *data;
	size_t steps[MAX_RANK];
};

static int read_records(const struct source *source, const struct box *box, struct piece *piece,
			struct error *err)
{
	const struct records *const records = (const struct records *)source;
	const size_t size = records->type->size;
	const char *first = records->data;
	size_t steps[MAX_RANK];
	bool has_gaps = false;

	(void)err;
	dense_steps(steps, box->size, box->rank, size);
	for (size_t axis = 0; axis < box->rank; axis++) {
		first += box->start[axis] * records->steps[axis];
		has_gaps |= box->size[axis] > 1 && steps[axis] != records->steps[axis];
	}
	if (has_gaps) {
		char *const dense = buffer_reserve(&piece->gathered, piece->table.row_count * size);

		copy_box(dense, steps, first, records->steps, box->size, box->rank, size);
		first = dense;
	}
	records_to_columns(piece, records->type, first);
	return 0;
}

struct source *records_source(const struct value_type *type, const char *data,
			      const uint64_t *shape, const size_t *steps, size_t rank,
			      struct arena *arena)
{
	struct records *const records = ARENA_NEW(arena, struct records);

	*records = (struct records){
		{ read_records, shape, rank, type->size, .takes_any_box = true }, type, data
	};
	if (steps)
		memcpy(records->steps, steps, rank * sizeof(*steps));
	else
		dense_steps(records->steps, shape, rank, type->size);
	return &records->source;
}
