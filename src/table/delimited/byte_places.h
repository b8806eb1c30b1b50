/* byte_places.h: a bit for each byte of a block that is of some kind.  Only if has_avx2(). */
#ifndef TABLE_DELIMITED_BYTE_PLACES_H
#define TABLE_DELIMITED_BYTE_PLACES_H

#ifdef __x86_64__

#include <immintrin.h>
#include <stdint.h>

#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))

enum { BLOCK_BYTES = 2 * sizeof(__m256i) };

AVX2 static inline __m256i half_of(const char *block, size_t half)
{
	return _mm256_loadu_si256((const __m256i *)(const void *)block + half);
}

AVX2 static inline uint64_t places_marked(__m256i low, __m256i high)
{
	return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)(uint32_t)_mm256_movemask_epi8(high)
							     << 32;
}

AVX2 static inline uint64_t places_of(const char *block, char byte)
{
	const __m256i sought = _mm256_set1_epi8(byte);

	return places_marked(_mm256_cmpeq_epi8(half_of(block, 0), sought),
			     _mm256_cmpeq_epi8(half_of(block, 1), sought));
}

AVX2 static inline __m256i lies_between(__m256i bytes, char least, char most)
{
	const __m256i above = _mm256_sub_epi8(bytes, _mm256_set1_epi8(least));

	return _mm256_cmpeq_epi8(_mm256_min_epu8(above, _mm256_set1_epi8((char)(most - least))),
				 above);
}

AVX2 static inline uint64_t places_between(const char *block, char least, char most)
{
	return places_marked(lies_between(half_of(block, 0), least, most),
			     lies_between(half_of(block, 1), least, most));
}

#endif

#endif
