/* digits.h: eight bytes of text at a time, as a word whose lowest byte is the first. */
#ifndef NUMBER_DIGITS_H
#define NUMBER_DIGITS_H

#include <endian.h>
#include <limits.h>
#include <stdint.h>
#include <string.h>

enum { WORD_BYTES = sizeof(uint64_t) };

static inline uint64_t word_at(const char *at)
{
	uint64_t word;

	memcpy(&word, at, sizeof(word));
	return le64toh(word);
}

/* The top bit of each byte that is no digit. */
static inline uint64_t non_digits(uint64_t word)
{
	word ^= 0x3030303030303030;
	return (((word & 0x7f7f7f7f7f7f7f7f) + 0x7676767676767676) | word) & 0x8080808080808080;
}

/* How many bytes come before the first that is not zero.  There must be one. */
static inline size_t first_marked(uint64_t word)
{
	return (size_t)__builtin_ctzll(word) / CHAR_BIT;
}

/* The number that the first `count` bytes spell, which are digits. */
static inline uint64_t value_of_digits(uint64_t word, size_t count)
{
	const size_t half_shift = (WORD_BYTES - count) * CHAR_BIT / 2;

	word = (word & 0x0f0f0f0f0f0f0f0f) << half_shift << half_shift;
	word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
	word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
	return (word * 10000 + (word >> 32)) & 0xffffffff;
}

/* 10^count, for a count up to WORD_BYTES. */
static inline uint64_t weight_of_digits(size_t count)
{
	static const uint32_t weights[WORD_BYTES + 1] = { 1,	   10,	     100,
							  1000,	   10000,    100000,
							  1000000, 10000000, 100000000 };

	return weights[count];
}

#endif
