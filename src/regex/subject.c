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
	size_t valid = valid_len(rest);

	*subject = (struct subject){ original, original };
	if (valid == original.len)
		return;
	subject->added = xcalloc(original.len / CHAR_BIT + 1, 2);
	for (; valid < rest.len; valid = valid_len(rest)) {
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
