/* A row is judged a window at a time, with a bit for each byte and no loop over its fields.  Each
 * window starts at a field, and covers those that end in it. */
#include "table/delimited/typed_rows.h"

#include "base/machine.h"
#include "table/delimited/byte_places.h"

enum { INTEGER_SIZES = 4, READ_AHEAD = 2048 };

/* A bit for a column, and for each of those after it that one window can reach. */
struct wants {
	uint32_t numbers, floats, signs;
	uint32_t integers[INTEGER_SIZES]; /* of 1, 2, 4 and 8 bytes */
};

struct row_types {
	const struct wants *from_column;
	size_t column_count;
	char delimiter;
};

static struct wants wants_before(struct wants later, enum datatype type)
{
	const bool is_number = type != DATATYPE_STRING;
	struct wants wants = { later.numbers << 1 | is_number,
			       later.floats << 1 | datatype_is_float(type),
			       later.signs << 1 | (is_number && !datatype_is_unsigned(type)) };

	for (size_t i = 0; i < INTEGER_SIZES; i++)
		wants.integers[i] = later.integers[i] << 1 |
				    (datatype_is_integer(type) && datatype_size(type) == 1U << i);
	return wants;
}

const struct row_types *row_types_of(const struct table *table, char delimiter, struct arena *arena)
{
	struct wants *const wants = ARENA_ARRAY(arena, struct wants, table->column_count + 1);
	struct row_types *const types = ARENA_NEW(arena, struct row_types);

	for (size_t i = table->column_count; i-- > 0;) {
		const struct column *const column = &table->columns[i];

		if (column->subtype || column->datatype == DATATYPE_BOOL)
			return NULL;
		wants[i] = wants_before(wants[i + 1], column->datatype);
	}
	*types = (struct row_types){ wants, table->column_count, delimiter };
	return has_avx2() ? types : NULL;
}

#ifdef __x86_64__

/* Whether an integer has more digits than twice its bytes, and so may not fit them. */
AVX2 static inline bool has_long_integer(const struct wants *wants, uint64_t digits, uint64_t ends)
{
	uint64_t after_run = digits << 1 & digits << 2, too_long = 0;

#pragma GCC unroll 4
	for (unsigned i = 0; i < INTEGER_SIZES; i++) {
		after_run &= after_run << (1U << i);
		too_long |= after_run & _pdep_u64(wants->integers[i], ends);
	}
	return too_long != 0;
}

/* The letter and the sign of each "e-07" that follows a digit and ends a field. */
AVX2 static inline uint64_t exponent_marks(const char *window, uint64_t digits, uint64_t ends)
{
	const uint64_t letters = places_of(window, 'e') | places_of(window, 'E');
	const uint64_t signs = places_of(window, '-') | places_of(window, '+');
	const uint64_t exponents =
		letters & digits << 1 & signs >> 1 & digits >> 2 & digits >> 3 & ends >> 4;

	return exponents | exponents << 1;
}

/* `ends` has the byte after each field. */
AVX2 static inline bool are_plain(const char *window, uint64_t ends, const struct wants *wants)
{
	const uint64_t starts = ends << 1 | 1;
	const uint64_t digits = places_between(window, '0', '9');
	const uint64_t number_ends = _pdep_u64(wants->numbers, ends);
	const uint64_t float_ends = _pdep_u64(wants->floats, ends);
	const uint64_t own_starts = _pdep_u64(_pext_u64(ends, ends), starts);
	const uint64_t in_numbers = number_ends - _pdep_u64(wants->numbers, own_starts);
	const uint64_t in_floats = float_ends - _pdep_u64(wants->floats, own_starts);
	const uint64_t points = places_of(window, '.') & in_floats;
	const uint64_t first_points = points & ~((points | ends) - own_starts);
	const uint64_t signs = places_of(window, '-') & _pdep_u64(wants->signs, own_starts);
	const uint64_t others = in_numbers & ~(digits | first_points | signs);

	return !(starts & ends) && !(number_ends & ~(digits << 1)) &&
	       !has_long_integer(wants, digits, ends) &&
	       (!others || !(others & ~(exponent_marks(window, digits, ends) & in_floats)));
}

/* The start of the next line, or NULL if the row at `window` needs a closer look. */
AVX2 static inline const char *pass_row(const char *window, const char *end,
					const struct row_types *types)
{
	for (size_t column = 0; end - window > BLOCK_BYTES && column < types->column_count;) {
		const uint64_t delimiters = places_of(window, types->delimiter);
		const uint64_t stops = places_between(window, '\0', '"') & ~delimiters;
		const uint64_t ends = (delimiters | stops) & (stops ^ (stops - 1));

		if (!ends || !are_plain(window, ends, &types->from_column[column]))
			return NULL;
		column += (size_t)__builtin_popcountll(ends);
		if (stops) {
			window += __builtin_ctzll(stops);
			window += *window == '\r';
			return *window == '\n' && column == types->column_count ? window + 1 : NULL;
		}
		window += BLOCK_BYTES - __builtin_clzll(ends);
	}
	return NULL;
}

AVX2 size_t take_typed_rows(const char **starts, size_t room, struct slice *text, const char *limit,
			    const struct row_types *types)
{
	const char *const end = slice_end(*text), *start = text->ptr, *next;
	size_t count = 0;

	for (;
	     count < room && start < limit && *start != '#' && (next = pass_row(start, end, types));
	     start = next) {
		__builtin_prefetch(start + MIN(end - start, READ_AHEAD));
		starts[count++] = start;
	}
	*text = slice_between(start, end);
	return count;
}

#endif
