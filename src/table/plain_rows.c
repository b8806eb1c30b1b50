#include "table/plain_rows.h"

#ifdef __x86_64__

#include <immintrin.h>
#include <stdint.h>

#define AVX2 __attribute__((target("avx2,popcnt")))

enum { BLOCK = 2 * sizeof(__m256i) };

AVX2 static inline uint64_t places_of(const char *block, char byte)
{
	const __m256i *const halves = (const void *)block, sought = _mm256_set1_epi8(byte);
	const int low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(halves), sought));
	const int high =
		_mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(halves + 1), sought));

	return (uint32_t)low | (uint64_t)(uint32_t)high << 32;
}

AVX2 size_t take_plain_rows(const char **starts, size_t room, struct slice *text, const char *limit,
			    char delimiter, size_t field_count)
{
	const char *const end = slice_end(*text), *start = text->ptr;
	size_t count = 0, fields = 1;

	for (const char *block = start; end - block >= BLOCK && !places_of(block, '"');
	     block += BLOCK) {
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
