#include "regex/subject.h"

#include <limits.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/utf8.h"

static const uint64_t high_bits = 0x8080808080808080U;

static uint64_t word_at(const char *at)
{
	uint64_t word;

	memcpy(&word, at, sizeof(word));
	return word;
}

bool is_ascii(struct slice text)
{
	uint64_t seen = 0;

	if (text.len < sizeof(seen)) {
		for (size_t i = 0; i < text.len; i++)
			seen |= (unsigned char)text.ptr[i];
		return !(seen & high_bits);
	}
	const char *last = slice_end(text) - sizeof(seen);

	for (const char *at = text.ptr; at < last; at += sizeof(seen))
		seen |= word_at(at);
	return !((seen | word_at(last)) & high_bits);
}

typedef unsigned char bytes __attribute__((vector_size(16)));
typedef signed char truths __attribute__((vector_size(16)));
enum { LOOK_BACK = UTF8_MAX_BYTES - 1 };

static bytes bytes_at(const char *at)
{
	bytes vector;

	memcpy(&vector, at, sizeof(vector));
	return vector;
}

/* Which of 16 bytes cannot follow the three before them in UTF-8. */
static inline truths misplaced(const char *at)
{
	const bytes now = bytes_at(at), last = bytes_at(at - 1);
	const truths is_due =
		(last >= 0xc0) | (bytes_at(at - 2) >= 0xe0) | (bytes_at(at - 3) >= 0xf0);

	return (is_due ^ ((now & 0xc0) == 0x80)) | ((now & 0xfe) == 0xc0) | (now > 0xf4) |
	       ((last == 0xe0) & (now < 0xa0)) | ((last == 0xed) & (now >= 0xa0)) |
	       ((last == 0xf0) & (now < 0x90)) | ((last == 0xf4) & (now >= 0x90));
}

/* Which of the 16 bytes from `at` are misplaced, where the text is taken to have NULs around it. */
static truths misplaced_near_edge(struct slice text, size_t at)
{
	char padded[LOOK_BACK + sizeof(bytes)] = { 0 };
	const size_t back = MIN(at, LOOK_BACK);

	memcpy(padded + LOOK_BACK - back, text.ptr + at - back,
	       back + MIN(text.len - at, sizeof(bytes)));
	return misplaced(padded + LOOK_BACK);
}

/* Decoding would branch at each character, and take longer than the match that this is for.  Most
 * lines start and end with ASCII, and can be read in place. */
static bool is_utf8(struct slice text)
{
	const unsigned char *start = (const unsigned char *)text.ptr;
	truths faults = { 0 };

	if (text.len < LOOK_BACK + sizeof(bytes)) {
		for (size_t at = 0; at <= text.len; at += sizeof(bytes))
			faults |= misplaced_near_edge(text, at);
	} else {
		for (size_t at = LOOK_BACK; at + sizeof(bytes) < text.len; at += sizeof(bytes))
			faults |= misplaced(text.ptr + at);
		faults |= misplaced(slice_end(text) - sizeof(bytes));
		if ((start[0] | start[1] | start[2]) & 0x80)
			faults |= misplaced_near_edge(text, 0);
		if (start[text.len - 1] & 0x80)
			faults |= misplaced_near_edge(text, text.len);
	}
	return !(word_at((const char *)&faults) |
		 word_at((const char *)&faults + sizeof(uint64_t)));
}

/* How much of `text` comes before its first stray byte. */
static size_t valid_len(struct slice text)
{
	size_t done = 0;

	while (done < text.len) {
		uint32_t code;
		size_t len = 1;

		if (text.len - done >= sizeof(high_bits) && !(word_at(text.ptr + done) & high_bits))
			len = sizeof(high_bits);
		else if (text.ptr[done] & 0x80)
			len = utf8_decode(slice_skip(text, done), &code);
		if (len == 0)
			break;
		done += len;
	}
	return done;
}

void subject_init(struct subject *subject, struct slice original)
{
	struct buffer *out = &subject->widened;
	struct slice rest = original;

	*subject = (struct subject){ original, original };
	if (is_utf8(original))
		return;
	subject->added = xcalloc(original.len / CHAR_BIT + 1, 2);
	for (size_t valid; (valid = valid_len(rest)) < rest.len;) {
		char wide[UTF8_MAX_BYTES];

		buffer_add(out, (struct slice){ rest.ptr, valid });
		subject->added[out->len / CHAR_BIT] |= (unsigned char)(1U << out->len % CHAR_BIT);
		buffer_add(out, (struct slice){
					wide, utf8_encode((unsigned char)rest.ptr[valid], wide) });
		rest = slice_skip(rest, valid + 1);
	}
	buffer_add(out, rest);
	subject->text = buffer_slice(out);
}

void subject_release(struct subject *subject)
{
	buffer_release(&subject->widened);
	free(subject->added);
}

static bool is_added(const struct subject *subject, size_t offset)
{
	return subject->added[offset / CHAR_BIT] >> offset % CHAR_BIT & 1;
}

const char *subject_place(struct subject *subject, size_t offset)
{
	while (subject->added && subject->cursor < offset)
		subject->added_before_cursor += is_added(subject, subject->cursor++);
	while (subject->added && subject->cursor > offset)
		subject->added_before_cursor -= is_added(subject, --subject->cursor);
	return subject->original.ptr + offset - subject->added_before_cursor;
}
