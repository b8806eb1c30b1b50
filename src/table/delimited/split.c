#include "table/delimited/split.h"

#include <stdint.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

static inline bool is_padding(char byte, char delimiter)
{
	return byte == ' ' || byte == '\r' || (byte == '\t' && delimiter != '\t');
}

static inline struct slice trimmed(const char *start, const char *end, char delimiter)
{
	while (start < end && (unsigned char)*start <= ' ' && is_padding(*start, delimiter))
		start++;
	while (start < end && (unsigned char)end[-1] <= ' ' && is_padding(end[-1], delimiter))
		end--;
	return slice_between(start, end);
}

/* The quote that closes a field whose content starts at `at`, or NULL. */
static const char *closing_quote(const char *at, const char *end, struct split *split,
				 bool *needs_copy)
{
	for (; at < end; at++) {
		if (*at == '\n') {
			split->inner_lines++;
			*needs_copy |= at[-1] == '\r';
		} else if (*at == '"') {
			if (at + 1 == end || at[1] != '"')
				return at;
			*needs_copy = true;
			at++;
		}
	}
	return NULL;
}

/* With one quote for two, and LF for CRLF.  The field's `ptr` is set once `scratch` is complete. */
static struct slice copy_unquoted(struct slice content, struct buffer *scratch)
{
	char *const start = buffer_reserve(scratch, content.len);
	size_t len = 0;

	for (size_t i = 0; i < content.len; i++) {
		if (content.ptr[i] == '"' || (content.ptr[i] == '\r' && content.ptr[i + 1] == '\n'))
			i++;
		start[len++] = content.ptr[i];
	}
	scratch->len += len;
	return (struct slice){ NULL, len };
}

static void point_into_scratch(struct slice *fields, size_t count, const struct buffer *scratch)
{
	const char *next = scratch->data;

	for (size_t i = 0; i < count; i++) {
		if (!fields[i].ptr) {
			fields[i].ptr = next;
			next += fields[i].len;
		}
	}
}

/* Read the field at `at`, and return the delimiter or line end after it.  `scratch` is NULL if the
 * field is not wanted. */
static const char *read_field(struct slice *out, const char *at, const char *end, char delimiter,
			      struct buffer *scratch, struct split *split)
{
	const char *const start = at;
	bool needs_copy = false;

	if (at == end || *at != '"') {
		while (at < end && *at != delimiter && *at != '\n')
			at++;
		*out = trimmed(start, at, delimiter);
		return at;
	}
	at = closing_quote(start + 1, end, split, &needs_copy);
	if (!at) {
		split->fault = SPLIT_UNCLOSED_QUOTE;
		return end;
	}
	*out = slice_between(start + 1, at);
	if (needs_copy && scratch)
		*out = copy_unquoted(*out, scratch);
	for (at++; at < end && *at != delimiter && *at != '\n'; at++)
		if (!is_padding(*at, delimiter))
			split->fault = SPLIT_TEXT_AFTER_QUOTE;
	return at;
}

struct split split_row_plainly(struct slice text, char delimiter, struct slice *fields, size_t room,
			       struct buffer *scratch)
{
	const char *at = text.ptr, *const end = slice_end(text);
	struct split split = { 0 };

	if (room > 0)
		scratch->len = 0;
	for (;; at++) {
		const bool is_wanted = split.count < room;
		struct slice field = { "", 0 };

		while (at < end && is_padding(*at, delimiter))
			at++;
		if (delimiter == ' ' && (at == end || *at == '\n'))
			break;
		at = read_field(&field, at, end, delimiter, is_wanted ? scratch : NULL, &split);
		if (is_wanted)
			fields[split.count] = field;
		split.count++;
		if (at == end || *at == '\n' || split.fault)
			break;
	}
	if (room > 0 && scratch->len > 0)
		point_into_scratch(fields, MIN(split.count, room), scratch);
	split.next = at + (at < end);
	return split;
}

#ifdef __SSE2__

enum { LANE = sizeof(__m128i), BLOCK = 64 };

/* A bit for each byte of a block. */
struct places {
	uint64_t newlines, delimiters, quotes, low; /* low: a space, or below it */
};

static inline uint64_t bits_of(__m128i matches, unsigned shift)
{
	return (uint64_t)(unsigned)_mm_movemask_epi8(matches) << shift;
}

static inline struct places find_places(const char *block, char delimiter)
{
	const __m128i space = _mm_set1_epi8(' ');
	struct places places = { 0 };

#pragma GCC unroll 4
	for (unsigned at = 0; at < BLOCK; at += LANE) {
		const __m128i bytes = _mm_loadu_si128((const __m128i *)(const void *)(block + at));

		places.newlines |= bits_of(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('\n')), at);
		places.delimiters |= bits_of(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(delimiter)), at);
		places.quotes |= bits_of(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')), at);
		places.low |= bits_of(_mm_cmpeq_epi8(_mm_max_epu8(bytes, space), space), at);
	}
	return places;
}

/* Gives up on a row that has a quote, or that ends in the last bytes of the text. */
__attribute__((always_inline)) static inline bool split_unquoted(struct split *out,
								 struct slice text, char delimiter,
								 struct slice *fields, size_t room)
{
	const char *start = text.ptr;
	bool has_blanks = false;
	size_t count = 0;

	for (size_t done = 0; done + BLOCK <= text.len; done += BLOCK) {
		const char *const block = text.ptr + done;
		const struct places places = find_places(block, delimiter);
		const uint64_t line = places.newlines ^ (places.newlines - 1);
		uint64_t ends = (places.delimiters | places.newlines) & line;

		if (places.quotes & line)
			return false;
		has_blanks |= (places.low & line & ~ends) != 0;
		for (; ends; ends &= ends - 1) {
			const char *const end = block + __builtin_ctzll(ends);
			const struct slice field = has_blanks ? trimmed(start, end, delimiter) :
								slice_between(start, end);

			start = end + 1;
			if (delimiter == ' ' && field.len == 0)
				continue;
			if (count < room)
				fields[count] = field;
			count++;
		}
		if (places.newlines) {
			*out = (struct split){ .count = count, .next = start };
			return true;
		}
	}
	return false;
}

#endif

struct split split_row(struct slice text, char delimiter, struct slice *fields, size_t room,
		       struct buffer *scratch)
{
#ifdef __SSE2__
	struct split split;

	if (split_unquoted(&split, text, delimiter, fields, room))
		return split;
#endif
	return split_row_plainly(text, delimiter, fields, room, scratch);
}

struct split split_count(struct slice text, char delimiter)
{
#ifdef __SSE2__
	struct split split;

	if (delimiter != ' ' && split_unquoted(&split, text, delimiter, NULL, 0))
		return split;
#endif
	return split_row_plainly(text, delimiter, NULL, 0, NULL);
}

const char *split_fault_text(enum split_fault fault)
{
	return fault == SPLIT_UNCLOSED_QUOTE ?
		       "a quote is never closed" :
		       "text follows a closing quote; write a quote inside quotes as \"\"";
}

bool is_skipped_line(struct slice text, const struct dialect *dialect)
{
	for (size_t i = 0; i < text.len && text.ptr[i] != '\n'; i++) {
		const char byte = text.ptr[i];

		if (!is_padding(byte, dialect->delimiter) &&
		    !(byte == dialect->delimiter && dialect->skips_empty_rows))
			return byte == '#' && dialect->has_comments;
	}
	return true;
}
