/* A shift-or search over pairs of bytes.  The table has a word for each pair, and in that a byte
 * for each of a window's eight places, whose bits are the buckets that forbid the pair there.  The
 * words of successive pairs are shifted to line up and or-ed; a bit that stays
 * clear is a candidate. */
#include "regex/searcher.h"

#include <endian.h>
#include <stdlib.h>

#include "base/alloc.h"

/* A pair is all of its first byte and the low five bits of its second. */
enum { WIDTH = 8, SECONDS = 32, PAIRS = 256 * SECONDS };

static uint64_t bit_of(size_t place, unsigned bucket)
{
	return (uint64_t)1 << ((WIDTH - 1 - place) * 8 + bucket);
}

/* Windows that are alike share a bucket: a short or vague one would spoil it for the others. */
static unsigned vagueness(const struct window *window)
{
	const size_t len = MIN(window->len, WIDTH);
	unsigned sum = (unsigned)(WIDTH - len) * (WIDTH + 1);

	for (size_t i = 0; i < len; i++) {
		const struct byte_set *set = &window->sets[i];
		unsigned first = 0;

		sum += byte_set_seek(set, &first) && byte_set_seek(set, &(unsigned){ first + 1 });
	}
	return sum;
}

struct ranked {
	unsigned vagueness;
	size_t index;
};

static int vaguest_first(const void *a, const void *b)
{
	const struct ranked *first = a, *second = b;

	if (first->vagueness != second->vagueness)
		return first->vagueness > second->vagueness ? -1 : 1;
	return first->index < second->index ? -1 : 1;
}

static void choose_buckets(struct window *windows, size_t count)
{
	struct ranked *order = xcalloc(count, sizeof(*order));
	size_t start = 0;

	for (size_t i = 0; i < count; i++)
		order[i] = (struct ranked){ vagueness(&windows[i]), i };
	qsort(order, count, sizeof(*order), vaguest_first);
	for (unsigned bucket = 0; start < count; bucket++) {
		const size_t share = (count - start - 1) / (BUCKET_COUNT - bucket) + 1;
		const size_t len = windows[order[start].index].len;
		const bool is_apart = len < WIDTH / 2 && bucket < BUCKET_COUNT / 2;

		for (size_t i = 0; i < share; i++) {
			struct window *window = &windows[order[start].index];

			if (is_apart && window->len != len)
				break;
			window->bucket = bucket;
			start++;
		}
	}
	free(order);
}

static void allow_pairs(uint64_t *table, const struct window *window, size_t place)
{
	uint32_t seconds = UINT32_MAX;

	if (place + 1 < window->len) {
		seconds = 0;
		for (unsigned byte = 0; byte_set_seek(&window->sets[place + 1], &byte); byte++)
			seconds |= 1U << byte % SECONDS;
	}
	for (unsigned byte = 0; byte_set_seek(&window->sets[place], &byte); byte++)
		for (uint32_t left = seconds; left; left &= left - 1)
			table[byte + 256 * (unsigned)__builtin_ctz(left)] &=
				~bit_of(place, window->bucket);
}

static const void *build(struct window *windows, size_t count, struct arena *arena)
{
	uint64_t *table = ARENA_ARRAY(arena, uint64_t, PAIRS);
	uint64_t forbidden = UINT64_MAX;

	choose_buckets(windows, count);
	for (size_t i = 0; i < count; i++)
		for (size_t place = windows[i].len; place < WIDTH; place++)
			forbidden &= ~bit_of(place, windows[i].bucket);
	for (size_t i = 0; i < PAIRS; i++)
		table[i] = forbidden;
	for (size_t i = 0; i < count; i++)
		for (size_t place = 0; place < MIN(windows[i].len, WIDTH); place++)
			allow_pairs(table, &windows[i], place);
	return table;
}

static inline uint64_t look_up(const uint64_t *table, const unsigned char *text)
{
	uint16_t pair;

	memcpy(&pair, text, sizeof(pair));
	return table[le16toh(pair) % PAIRS];
}

/* What the eight pairs from `text` say of the windows that start among them, a byte for each start;
 * and of those that start in the eight bytes before. */
static inline uint64_t look_up_eight(const uint64_t *table, const unsigned char *text,
				     uint64_t *earlier)
{
	uint64_t own = look_up(table, text + WIDTH - 1);

#pragma GCC unroll 8
	for (unsigned i = 0; i < WIDTH - 1; i++) {
		const uint64_t word = look_up(table, text + i);

		own |= word >> (WIDTH - 1 - i) * 8;
		*earlier |= word << (i + 1) * 8;
	}
	return own;
}

static size_t search(const void *table, const unsigned char *text, size_t len,
		     struct searcher_hit *out)
{
	uint64_t forbidden = 0;
	uint64_t next = look_up_eight(table, text, &forbidden);
	size_t count = 0;

	for (size_t at = 0; at < len; at += WIDTH) {
		forbidden = next;
		next = look_up_eight(table, text + at + WIDTH, &forbidden);
		for (uint64_t found = ~forbidden; found;) {
			const unsigned i = (unsigned)__builtin_ctzll(found) / 8;

			out[count++] = (struct searcher_hit){ (uint16_t)(at + i),
							      (uint8_t)(found >> i * 8) };
			found &= ~((uint64_t)0xff << i * 8);
		}
	}
	return count;
}

const struct searcher_kind *pair_searcher(void)
{
	static const struct searcher_kind kind = { WIDTH, build, search };

	return &kind;
}
