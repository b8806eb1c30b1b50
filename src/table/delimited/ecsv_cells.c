#include "table/delimited/ecsv_cells.h"

#include <stdlib.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "table/json.h"

enum { MAX_QUOTED = 60 };

static bool is_integer_of(struct slice text, enum datatype type)
{
	const bool is_negative = *text.ptr == '-';
	const uint64_t all_bits = UINT64_MAX >> (64 - 8 * datatype_size(type));
	const uint64_t largest = datatype_is_unsigned(type) ? (is_negative ? 0 : all_bits) :
							      all_bits / 2 + is_negative;
	uint64_t magnitude = 0;

	if (is_negative || *text.ptr == '+')
		text = slice_skip(text, 1);
	for (size_t i = 0; i < text.len; i++)
		if (!is_digit(text.ptr[i]) || __builtin_mul_overflow(magnitude, 10, &magnitude) ||
		    __builtin_add_overflow(magnitude, text.ptr[i] - '0', &magnitude))
			return false;
	return text.len > 0 && magnitude <= largest;
}

static bool is_value_of(struct slice text, enum datatype type)
{
	struct decimal decimal;

	if (datatype_is_float(type))
		return decimal_parse(&decimal, text);
	if (datatype_is_integer(type))
		return is_integer_of(text, type);
	return type != DATATYPE_BOOL || cell_of_text(text, type).kind == CELL_BOOL;
}

/* `sizes` is what is left of "[4,null]", from a bracket or a comma. */
static bool has_shape(const struct tree *tree, const char *sizes)
{
	if (!sizes)
		return tree_is_scalar(tree);
	if (tree->kind != TREE_LIST)
		return tree->kind == TREE_NULL;
	char *end;
	const unsigned long size = strtoul(sizes + 1, &end, 10);

	if (end != sizes + 1 && size != tree->len)
		return false;
	for (size_t i = 0; i < tree->len; i++)
		if (!has_shape(tree->items[i].value, strchr(sizes + 1, ',')))
			return false;
	return true;
}

static bool is_json_of(struct slice text, const char *subtype)
{
	struct arena *const arena = arena_new();
	const char *const sizes =
		slice_starts_with(slice_of(subtype), "json") ? NULL : strchr(subtype, '[');
	const struct tree *tree;
	struct error ignored;
	const bool is_right = json_read(&tree, text, NOWHERE, arena, &ignored) == 0 &&
			      (!sizes || has_shape(tree, sizes));

	arena_free(arena);
	return is_right;
}

#ifdef __SSE2__

enum { WINDOW = 2 * sizeof(__m128i) };

static inline uint32_t digits_at(const char *at)
{
	const __m128i values = _mm_sub_epi8(_mm_loadu_si128((const __m128i *)(const void *)at),
					    _mm_set1_epi8('0'));

	return (uint32_t)_mm_movemask_epi8(
		_mm_cmpeq_epi8(_mm_min_epu8(values, _mm_set1_epi8(9)), values));
}

/* Whether a field is surely right, as the likes of -12 and 3.5 are.  This looks past its end, so it
 * must lie well inside `text`. */
static inline bool is_plain_number(struct slice field, enum datatype type, struct slice text)
{
	const size_t offset = (uintptr_t)field.ptr - (uintptr_t)text.ptr;

	if (field.len == 0 || field.len >= WINDOW || offset > text.len ||
	    text.len - offset < WINDOW)
		return false;
	const uint32_t all = (UINT32_C(1) << field.len) - 1;
	const uint32_t digits =
		(digits_at(field.ptr) | digits_at(field.ptr + WINDOW / 2) << WINDOW / 2) & all;
	const uint32_t sign = (*field.ptr == '-') & !datatype_is_unsigned(type);
	const uint32_t others = all & ~digits & ~sign;

	if (datatype_is_integer(type))
		return digits && !others && field.len <= 2 * datatype_size(type);
	return datatype_is_float(type) && digits && !(others & (others - 1)) &&
	       (!others || field.ptr[__builtin_ctz(others)] == '.');
}

#endif

int ecsv_check_cells(const struct table *table, const struct slice *fields, struct slice rest,
		     struct error *err)
{
	for (size_t i = 0; i < table->column_count; i++) {
		const struct column *const column = &table->columns[i];

		if (column->datatype == DATATYPE_STRING && !column->subtype)
			continue;
#ifdef __SSE2__
		if (is_plain_number(fields[i], column->datatype, rest))
			continue;
#else
		(void)rest;
#endif
		const struct slice text = trim_blanks(fields[i]);

		if (text.len == 0 || (column->subtype ? is_json_of(text, column->subtype) :
							is_value_of(text, column->datatype)))
			continue;
		return error_set(err, NOWHERE, "'%.*s%s' in column '%s' is no %s%s",
				 (int)MIN(text.len, (size_t)MAX_QUOTED), text.ptr,
				 text.len > MAX_QUOTED ? "..." : "", column->name,
				 column->subtype ? column->subtype :
						   datatype_name(column->datatype),
				 has_decimal_comma(text) ? "; ECSV has no decimal comma" : "");
	}
	return 0;
}
