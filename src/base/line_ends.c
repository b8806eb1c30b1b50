#include "base/line_ends.h"

const char *after_first_line(struct slice text)
{
	/* In steps, or each line of a text with no LF would be searched to the end of it. */
	enum { STEP = 1024 };

	for (; text.len > 0; text = slice_skip(text, MIN(STEP, text.len))) {
		const size_t len = MIN(STEP, text.len);
		const char *lf = memchr(text.ptr, '\n', len);
		const char *cr = memchr(text.ptr, '\r', lf ? (size_t)(lf - text.ptr) : len);

		if (cr)
			return cr + 1 + (cr + 1 < slice_end(text) && cr[1] == '\n');
		if (lf)
			return lf + 1;
	}
	return text.ptr;
}

void add_normalized(struct buffer *out, struct slice text)
{
	char *to = buffer_reserve(out, text.len);

	for (const char *cr; text.len > 0 && (cr = memchr(text.ptr, '\r', text.len));) {
		const size_t len = (size_t)(cr - text.ptr);

		to = mempcpy(to, text.ptr, len);
		*to++ = '\n';
		text = slice_skip(text, len + 1 + (len + 1 < text.len && cr[1] == '\n'));
	}
	out->len = (size_t)(to - out->data);
	buffer_add(out, text);
}

struct slice with_plain_line_ends(struct slice text, struct buffer *scratch)
{
	if (text.len == 0 || !memchr(text.ptr, '\r', text.len))
		return text;
	scratch->len = 0;
	add_normalized(scratch, text);
	return buffer_slice(scratch);
}

struct slice normalized(struct slice text, struct arena *arena)
{
	struct buffer copy = { 0 };

	text = with_plain_line_ends(text, &copy);
	return copy.data ? buffer_finish(&copy, arena) : text;
}

bool has_lone_cr(struct slice text)
{
	for (const char *cr; text.len > 0 && (cr = memchr(text.ptr, '\r', text.len));) {
		text = slice_between(cr + 1, slice_end(text));
		if (!slice_starts_with(text, "\n"))
			return true;
	}
	return false;
}
