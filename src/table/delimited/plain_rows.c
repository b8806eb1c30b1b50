#include "table/delimited/plain_rows.h"

#include "table/delimited/byte_places.h"

#ifdef __x86_64__

AVX2 size_t take_plain_rows(const char **starts, size_t room, struct slice *text, const char *limit,
			    char delimiter, size_t field_count)
{
	const char *const end = slice_end(*text), *start = text->ptr;
	size_t count = 0, fields = 1;

	for (const char *block = start; end - block >= BLOCK_BYTES && !places_of(block, '"');
	     block += BLOCK_BYTES) {
		uint64_t delimiters = places_of(block, delimiter);

		for (uint64_t ends = places_of(block, '\n'); ends; ends &= ends - 1) {
			const uint64_t line = ends ^ (ends - 1);

			fields += (size_t)__builtin_popcountll(delimiters & line);
			if (fields != field_count || (unsigned char)*start <= '#' ||
			    *start == delimiter || start >= limit || count == room)
				goto out;
			starts[count++] = start;
			start = block + __builtin_ctzll(ends) + 1;
			delimiters &= ~line;
			fields = 1;
		}
		fields += (size_t)__builtin_popcountll(delimiters);
	}
out:
	*text = slice_between(start, end);
	return count;
}

#endif
