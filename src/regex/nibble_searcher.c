/* For each of a window's four bytes, two tables of 16 give the buckets that allow its low half and
 * its high half.  One shuffle instruction looks up 32 bytes of text in such a table. */
#include "regex/searcher.h"

#include "base/machine.h"

#ifdef __x86_64__
#include <immintrin.h>

enum { WIDTH = 4, NIBBLES = 16, ALL_NIBBLES = 0xffff };

struct tables {
	unsigned char low[WIDTH][NIBBLES], high[WIDTH][NIBBLES];
};

/* The halves that a window or a bucket allows at each place, as bits. */
struct shape {
	unsigned low[WIDTH], high[WIDTH];
};

static struct shape shape_of(const struct window *window)
{
	struct shape shape = { 0 };

	for (size_t i = 0; i < WIDTH; i++) {
		if (i >= window->len) {
			shape.low[i] = shape.high[i] = ALL_NIBBLES;
			continue;
		}
		for (unsigned byte = 0; byte_set_seek(&window->sets[i], &byte); byte++) {
			shape.low[i] |= 1U << byte % NIBBLES;
			shape.high[i] |= 1U << byte / NIBBLES;
		}
	}
	return shape;
}

static struct shape merged(struct shape a, const struct shape *b)
{
	for (size_t i = 0; i < WIDTH; i++) {
		a.low[i] |= b->low[i];
		a.high[i] |= b->high[i];
	}
	return a;
}

static double shape_chance(const struct shape *shape, const double *byte_chances)
{
	double chance = 1;

	for (size_t i = 0; i < WIDTH; i++) {
		double sum = 0;

		for (unsigned high = shape->high[i]; high; high &= high - 1)
			for (unsigned low = shape->low[i]; low; low &= low - 1)
				sum += byte_chances[__builtin_ctz(high) * NIBBLES +
						    __builtin_ctz(low)];
		chance *= sum;
	}
	return chance;
}

struct bucket {
	struct shape shape;
	double chance;
};

/* Put a window where it adds the fewest false finds. */
static unsigned place(struct bucket *buckets, struct shape shape, const double *byte_chances)
{
	struct bucket best = { 0 };
	unsigned chosen = 0;

	for (unsigned i = 0; i < BUCKET_COUNT; i++) {
		struct bucket grown = { merged(shape, &buckets[i].shape) };

		grown.chance = shape_chance(&grown.shape, byte_chances);
		if (i == 0 ||
		    grown.chance - buckets[i].chance < best.chance - buckets[chosen].chance) {
			best = grown;
			chosen = i;
		}
	}
	buckets[chosen] = best;
	return chosen;
}

static void allow(unsigned char *table, unsigned halves, unsigned bucket)
{
	for (; halves; halves &= halves - 1)
		table[__builtin_ctz(halves)] |= (unsigned char)(1U << bucket);
}

static const void *build(struct window *windows, size_t count, struct arena *arena)
{
	struct tables *tables = ARENA_NEW(arena, struct tables);
	struct bucket buckets[BUCKET_COUNT] = { 0 };
	double byte_chances[256];

	for (unsigned byte = 0; byte < ARRAY_LEN(byte_chances); byte++)
		byte_chances[byte] = byte_chance(byte);
	for (struct window *window = windows; window < windows + count; window++) {
		const struct shape shape = shape_of(window);

		window->bucket = place(buckets, shape, byte_chances);
		for (size_t i = 0; i < WIDTH; i++) {
			allow(tables->low[i], shape.low[i], window->bucket);
			allow(tables->high[i], shape.high[i], window->bucket);
		}
	}
	return tables;
}

#define AVX2 __attribute__((target("avx2")))

AVX2 static inline __m256i table_of(const unsigned char *table)
{
	return _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)table));
}

/* For 32 bytes of text, the buckets that allow each. */
AVX2 static inline __m256i allowing(__m256i low, __m256i high, const unsigned char *text)
{
	const __m256i bytes = _mm256_loadu_si256((const void *)text);
	const __m256i half = _mm256_set1_epi8(0x0f);

	return _mm256_shuffle_epi8(low, bytes & half) &
	       _mm256_shuffle_epi8(high, _mm256_srli_epi16(bytes, 4) & half);
}

AVX2 static size_t search(const void *object, const unsigned char *text, size_t len,
			  struct searcher_hit *out)
{
	const struct tables *tables = object;
	__m256i low[WIDTH], high[WIDTH];
	size_t count = 0;

	for (size_t i = 0; i < WIDTH; i++) {
		low[i] = table_of(tables->low[i]);
		high[i] = table_of(tables->high[i]);
	}
	for (size_t at = 0; at < len; at += SEARCHER_STEP) {
		const __m256i found = allowing(low[0], high[0], text + at) &
				      allowing(low[1], high[1], text + at + 1) &
				      allowing(low[2], high[2], text + at + 2) &
				      allowing(low[3], high[3], text + at + 3);
		uint8_t buckets[SEARCHER_STEP];

		if (_mm256_testz_si256(found, found))
			continue;
		_mm256_storeu_si256((void *)buckets, found);
		for (unsigned places = ~(unsigned)_mm256_movemask_epi8(
			     _mm256_cmpeq_epi8(found, _mm256_setzero_si256()));
		     places; places &= places - 1) {
			const size_t i = (size_t)__builtin_ctz(places);

			out[count++] = (struct searcher_hit){ (uint16_t)(at + i), buckets[i] };
		}
	}
	return count;
}

const struct searcher_kind *nibble_searcher(void)
{
	static const struct searcher_kind kind = { WIDTH, build, search };

	return has_avx2() ? &kind : NULL;
}
#else
const struct searcher_kind *nibble_searcher(void)
{
	return NULL;
}
#endif
