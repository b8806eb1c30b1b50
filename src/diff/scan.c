/* Long stretches go to memcmp() and memchr(), which pick vector code at run time.  The rest uses
 * the compiler's vectors, at the width that every 64-bit processor has. */
#include "diff/scan.h"

#include <limits.h>
#include <stdint.h>

#include "base/macros.h"

typedef uint8_t lanes __attribute__((vector_size(16)));
typedef uint64_t halves __attribute__((vector_size(16)));

enum {
	WORD = sizeof(uint64_t),
	STRIDE = 4 * sizeof(lanes),
	STRIDES_PER_SUM = UINT8_MAX / 4, /* before a lane could overflow */
	NEAR_BYTES = 1024,
	BLOCK = 2048,
	CACHED_BYTES = 32 * 1024,
};

static inline lanes load(const char *bytes)
{
	lanes loaded;

	memcpy(&loaded, bytes, sizeof(loaded));
	return loaded;
}

/* The `len` bytes after the first `done`, counting from the start or from the end. */
static inline const char *piece_of(struct slice text, size_t done, size_t len, bool from_end)
{
	return from_end ? slice_end(text) - done - len : text.ptr + done;
}

/* How many bytes of `word`, which is not 0, are zero before the first in memory that is not, or
 * after the last. */
static inline size_t zero_bytes(uint64_t word, bool from_end)
{
	const bool from_top = from_end == (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);

	return (size_t)(from_top ? __builtin_clzll(word) : __builtin_ctzll(word)) / CHAR_BIT;
}

/* Go on from `done` equal bytes to the first difference, or to `most`. */
static inline size_t step_to_difference(struct slice a, struct slice b, size_t done, size_t most,
					bool from_end)
{
	for (; done + sizeof(lanes) <= most; done += sizeof(lanes)) {
		const halves unlike = (halves)(load(piece_of(a, done, sizeof(lanes), from_end)) ^
					       load(piece_of(b, done, sizeof(lanes), from_end)));
		const uint64_t near = unlike[from_end], far = unlike[!from_end];

		if (near | far)
			return done + (near ? 0 : WORD) + zero_bytes(near ? near : far, from_end);
	}
	while (done < most && *piece_of(a, done, 1, from_end) == *piece_of(b, done, 1, from_end))
		done++;
	return done;
}

static inline __attribute__((always_inline)) size_t common_bytes(struct slice a, struct slice b,
								 bool from_end)
{
	const size_t most = MIN(a.len, b.len);
	size_t done = step_to_difference(a, b, 0, MIN(most, NEAR_BYTES), from_end);

	if (done < NEAR_BYTES)
		return done;
	while (done + BLOCK <= most && memcmp(piece_of(a, done, BLOCK, from_end),
					      piece_of(b, done, BLOCK, from_end), BLOCK) == 0)
		done += BLOCK;
	return step_to_difference(a, b, done, most, from_end);
}

size_t common_prefix(struct slice a, struct slice b)
{
	return common_bytes(a, b, false);
}

size_t common_suffix(struct slice a, struct slice b)
{
	return common_bytes(a, b, true);
}

size_t common_first_lines(struct slice a, struct slice b, size_t *lines)
{
	size_t done = 0, equal;

	/* Count each piece while it is still in the cache. */
	*lines = 0;
	do {
		const struct slice piece = { a.ptr + done, MIN(a.len - done, CACHED_BYTES) };

		equal = common_prefix(piece, slice_skip(b, done));
		*lines += count_newlines((struct slice){ piece.ptr, equal });
		done += equal;
	} while (equal == CACHED_BYTES);
	if (*lines == 0)
		return 0;
	return (size_t)((const char *)memrchr(a.ptr, '\n', done) + 1 - a.ptr);
}

static bool starts_line(struct slice text, size_t offset)
{
	return offset == 0 || text.ptr[offset - 1] == '\n';
}

size_t common_last_lines(struct slice a, struct slice b)
{
	const size_t equal = common_suffix(a, b);

	if (equal == 0 || (starts_line(a, a.len - equal) && starts_line(b, b.len - equal)))
		return equal;
	return equal - first_lines(slice_skip(a, a.len - equal), 1).len;
}

/* All ones in each lane that holds an LF. */
static lanes newlines_at(const char *bytes)
{
	return (lanes)(load(bytes) == '\n');
}

static size_t sum_of(lanes counts)
{
	const uint64_t pair_ones = UINT64_MAX / UINT16_MAX;
	const halves evens = (halves)counts & pair_ones * UINT8_MAX;
	const halves odds = (halves)counts >> CHAR_BIT & pair_ones * UINT8_MAX;

	return (size_t)((evens[0] + evens[1] + odds[0] + odds[1]) * pair_ones >> 48);
}

static size_t count_in_strides(const char *bytes, size_t strides)
{
	lanes counts = { 0 };

	for (; strides > 0; strides--, bytes += STRIDE)
		counts -= newlines_at(bytes) + newlines_at(bytes + sizeof(lanes)) +
			  newlines_at(bytes + 2 * sizeof(lanes)) +
			  newlines_at(bytes + 3 * sizeof(lanes));
	return sum_of(counts);
}

/* In the last `len` bytes before `end`, fewer than a stride.
 * The vector before `end` must exist. */
static size_t count_in_tail(const char *end, size_t len)
{
	const lanes from_last = { 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0 };
	lanes counts = { 0 };

	for (; len > sizeof(lanes); len -= sizeof(lanes))
		counts -= newlines_at(end - len);
	return sum_of(counts -
		      (newlines_at(end - sizeof(lanes)) & (lanes)(from_last < (uint8_t)len)));
}

size_t count_newlines(struct slice text)
{
	size_t total = 0;

	if (text.len < sizeof(lanes)) {
		for (size_t i = 0; i < text.len; i++)
			total += text.ptr[i] == '\n';
		return total;
	}
	while (text.len >= STRIDE) {
		const size_t strides = MIN(text.len / STRIDE, STRIDES_PER_SUM);

		total += count_in_strides(text.ptr, strides);
		text = slice_skip(text, strides * STRIDE);
	}
	return total + count_in_tail(slice_end(text), text.len);
}

size_t count_lines(struct slice text)
{
	return count_newlines(text) + !starts_line(text, text.len);
}

struct slice first_lines(struct slice text, size_t count)
{
	enum { LEAP = 8 * STRIDE, WORTH_LEAPING = 32 };
	struct slice rest = text, line;

	while (count >= WORTH_LEAPING && rest.len >= LEAP) {
		const size_t passed = count_in_strides(rest.ptr, LEAP / STRIDE);

		if (passed >= count)
			break;
		count -= passed;
		rest = slice_skip(rest, LEAP);
	}
	while (count > 0 && slice_next_line(&rest, &line))
		count--;
	return (struct slice){ text.ptr, text.len - rest.len };
}

struct slice last_lines(struct slice text, size_t count)
{
	size_t start = text.len;

	for (; count > 0 && start > 0; count--) {
		const char *newline = memrchr(text.ptr, '\n', start - 1);

		start = newline ? (size_t)(newline + 1 - text.ptr) : 0;
	}
	return slice_skip(text, start);
}
