/* slice.h: a view of bytes that somebody else owns.  It may hold NUL, and need not end in one. */
#ifndef BASE_SLICE_H
#define BASE_SLICE_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct slice {
	const char *ptr;
	size_t len;
};

/* The arguments of a "%.*s" in a message. */
#define SLICE_ARG(text) (int)(text).len, (text).ptr

/* The bytes of a variable, to hash or as the key of a map. */
#define BYTES_OF(object) ((struct slice){ (const char *)&(object), sizeof(object) })

static inline struct slice slice_of(const char *text)
{
	return (struct slice){ text, strlen(text) };
}

static inline struct slice slice_between(const char *start, const char *end)
{
	return (struct slice){ start, (size_t)(end - start) };
}

static inline const char *slice_end(struct slice text)
{
	return text.ptr + text.len;
}

/* `text` less its first `count` bytes, which it must have. */
static inline struct slice slice_skip(struct slice text, size_t count)
{
	return (struct slice){ text.ptr + count, text.len - count };
}

static inline bool slice_equal(struct slice a, struct slice b)
{
	return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static inline bool slice_is(struct slice text, const char *other)
{
	return slice_equal(text, slice_of(other));
}

static inline bool slice_starts_with(struct slice text, const char *prefix)
{
	const size_t len = strlen(prefix);

	return text.len >= len && (len == 0 || memcmp(text.ptr, prefix, len) == 0);
}

static inline bool slice_ends_with(struct slice text, const char *suffix)
{
	const size_t len = strlen(suffix);

	return text.len >= len && slice_is(slice_skip(text, text.len - len), suffix);
}

/* The bytes of one kind that `text` starts with. */
static inline struct slice slice_leading(struct slice text, bool (*is_of_kind)(char))
{
	size_t len = 0;

	while (len < text.len && is_of_kind(text.ptr[len]))
		len++;
	return (struct slice){ text.ptr, len };
}

/* Move the first line of `rest`, with its LF if it has one, to `line`.  False at the end. */
static inline bool slice_next_line(struct slice *rest, struct slice *line)
{
	if (rest->len == 0)
		return false;
	const char *newline = memchr(rest->ptr, '\n', rest->len);

	*line = newline ? slice_between(rest->ptr, newline + 1) : *rest;
	*rest = slice_skip(*rest, line->len);
	return true;
}

/* The line that holds the byte at `place`, with its LF if it has one. */
static inline struct slice slice_line_at(struct slice text, size_t place)
{
	const char *before = memrchr(text.ptr, '\n', place);
	const char *after = memchr(text.ptr + place, '\n', text.len - place);

	return slice_between(before ? before + 1 : text.ptr, after ? after + 1 : slice_end(text));
}

bool slice_is_any_case(struct slice text, const char *other);

/* Whether `text` is one of `words`, which end in NULL. */
bool slice_is_among(struct slice text, const char *const *words);

/* Order as unsigned bytes, a prefix first. */
int slice_compare(struct slice a, struct slice b);

/* The first `needle` in `text`, or NULL. */
const char *slice_find(struct slice text, struct slice needle);

/* Cut `text` at its first `separator`.  Without one: false, all in `before`, nothing in `after`. */
bool slice_cut(struct slice text, char separator, struct slice *before, struct slice *after);

/* `line` less a final LF or CRLF. */
struct slice slice_chomp(struct slice line);

#endif
