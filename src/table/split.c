#include "table/split.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

static inline bool is_blank(char byte, char delimiter)
{
	return byte == ' ' || byte == '\r' || (byte == '\t' && delimiter != '\t');
}

static inline struct slice trimmed(const char *start, const char *end, char delimiter)
{
	while (start < end && (unsigned char)*start <= ' ' && is_blank(*start, delimiter))
		start++;
	while (start < end && (unsigned char)end[-1] <= ' ' && is_blank(end[-1], delimiter))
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
		if (!is_blank(*at, delimiter))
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

		while (at < end && is_blank(*at, delimiter))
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

enum { BLOCK = sizeof(__m128i) };

static inline __m128i equal_bytes(const char *at, char byte)
{
	return _mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)(const void *)at),
			      _mm_set1_epi8(byte));
}

static inline unsigned places_of(const char *at, char byte)
{
	return (unsigned)_mm_movemask_epi8(equal_bytes(at, byte));
}

/* The places of a block that belong to the line: those up to its first newline. */
static inline unsigned within_line(unsigned newlines)
{
	return newlines ^ (newlines - 1);
}

/* These two give up on a row that has a quote, or that ends in the last bytes of the text. */

static inline bool split_unquoted(struct split *out, struct slice text, char delimiter,
				  struct slice *fields, size_t room)
{
	const char *start = text.ptr;
	size_t count = 0;

	for (size_t done = 0; done + BLOCK <= text.len; done += BLOCK) {
		const char *const block = text.ptr + done;
		const unsigned newlines = places_of(block, '\n'), line = within_line(newlines);

		if (places_of(block, '"') & line)
			return false;
		for (unsigned ends = (places_of(block, delimiter) | newlines) & line; ends;
		     ends &= ends - 1) {
			const char *const end = block + __builtin_ctz(ends);
			const struct slice field = trimmed(start, end, delimiter);

			start = end + 1;
			if (field.len == 0 && delimiter == ' ')
				continue;
			if (count < room)
				fields[count] = field;
			count++;
		}
		if (newlines) {
			*out = (struct split){ .count = count, .next = start };
			return true;
		}
	}
	return false;
}

static inline bool count_unquoted(struct split *out, struct slice text, char delimiter)
{
	const __m128i places = _mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
	const __m128i zero = _mm_setzero_si128();
	__m128i sums = zero;

	for (size_t done = 0; done + BLOCK <= text.len; done += BLOCK) {
		const char *const block = text.ptr + done;
		const unsigned newlines = places_of(block, '\n');
		const int len = __builtin_ctz(newlines | 1U << BLOCK);
		const __m128i delimiters =
			_mm_and_si128(equal_bytes(block, delimiter),
				      _mm_cmplt_epi8(places, _mm_set1_epi8((char)len)));

		if (places_of(block, '"') & within_line(newlines))
			return false;
		sums = _mm_add_epi64(sums, _mm_sad_epu8(_mm_sub_epi8(zero, delimiters), zero));
		if (newlines) {
			sums = _mm_add_epi64(sums, _mm_srli_si128(sums, BLOCK / 2));
			*out = (struct split){ .count = 1 +
							(size_t)(unsigned)_mm_cvtsi128_si32(sums),
					       .next = block + len + 1 };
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

	if (delimiter != ' ' && count_unquoted(&split, text, delimiter))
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

		if (!is_blank(byte, dialect->delimiter) &&
		    !(byte == dialect->delimiter && dialect->skips_empty_rows))
			return byte == '#' && dialect->has_comments;
	}
	return true;
}
