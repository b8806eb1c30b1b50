/* The C library's memcmp() and memchr() already pick vector code at run time.  Counting uses the
 * compiler's vectors, at the width that every 64-bit processor has. */
#include "diff/scan.h"

#include <stdint.h>

#include "base/macros.h"

typedef uint8_t lanes __attribute__((vector_size(16)));

enum {
	WORD = sizeof(uint64_t),
	STRIDE = 4 * sizeof(lanes),
	STRIDES_PER_SUM = UINT8_MAX / 4, /* before a lane could overflow */
	FIRST_BLOCK = 64,
	LARGEST_BLOCK = 8192,
	CACHED_BYTES = 32 * 1024,
};

/* Blocks double while they are equal, so that a near difference is cheap and a far one fast, and
 * then halve to close in on it. */
static inline size_t common_bytes(struct slice a, struct slice b, bool from_end)
{
	const size_t most = MIN(a.len, b.len);
	size_t done = 0;
	bool is_near = false;

	for (size_t block = FIRST_BLOCK; block >= WORD;) {
		const size_t reach = done + block;

		if (reach <= most &&
		    (from_end ? memcmp(slice_end(a) - reach, slice_end(b) - reach, block) :
				memcmp(a.ptr + done, b.ptr + done, block)) == 0)
			done = reach;
		else
			is_near = true;
		block = is_near ? block / 2 : MIN(2 * block, LARGEST_BLOCK);
	}
	while (done < most && (from_end ? a.ptr[a.len - 1 - done] == b.ptr[b.len - 1 - done] :
					  a.ptr[done] == b.ptr[done]))
		done++;
	return done;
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
	lanes loaded;

	memcpy(&loaded, bytes, sizeof(loaded));
	return (lanes)(loaded == '\n');
}

static size_t count_in_strides(const char *bytes, size_t strides)
{
	lanes counts = { 0 };
	size_t total = 0;

	for (; strides > 0; strides--, bytes += STRIDE)
		counts -= newlines_at(bytes) + newlines_at(bytes + sizeof(lanes)) +
			  newlines_at(bytes + 2 * sizeof(lanes)) +
			  newlines_at(bytes + 3 * sizeof(lanes));
	for (size_t i = 0; i < sizeof(lanes); i++)
		total += counts[i];
	return total;
}

size_t count_newlines(struct slice text)
{
	size_t total = 0;

	while (text.len >= STRIDE) {
		const size_t strides = MIN(text.len / STRIDE, STRIDES_PER_SUM);

		total += count_in_strides(text.ptr, strides);
		text = slice_skip(text, strides * STRIDE);
	}
	for (size_t i = 0; i < text.len; i++)
		total += text.ptr[i] == '\n';
	return total;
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
