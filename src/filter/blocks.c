#include "filter/blocks.h"

#include "base/file.h"
#include "base/line_ends.h"

/* Just after the last line end in `text`, or NULL.  A final CR may be half of a CRLF. */
static const char *after_last_line(struct slice text)
{
	const char *end = memrchr(text.ptr, '\n', text.len);

	if (!end && text.len > 0)
		end = memrchr(text.ptr, '\r', text.len - 1);
	return end ? end + 1 : NULL;
}

struct block block_take(struct slice *rest, size_t block_size)
{
	struct slice text = *rest;

	if (text.len > block_size) {
		const char *end = after_last_line((struct slice){ text.ptr, block_size });

		if (!end)
			end = after_first_line(slice_skip(text, block_size - 1));
		text = slice_between(text.ptr, end);
	}
	*rest = slice_skip(*rest, text.len);
	return (struct block){ text, rest->len == 0 };
}

int block_read(struct block *out, struct block_stream *stream, size_t block_size, struct error *err)
{
	struct buffer *buffer = &stream->buffer;

	if (stream->taken > 0) {
		buffer->len -= stream->taken;
		memmove(buffer->data, buffer->data + stream->taken, buffer->len);
	}
	for (;;) {
		const size_t searched = buffer->len > 0 ? buffer->len - 1 : 0;
		const ssize_t got =
			read_some(stream->fd, buffer_reserve(buffer, block_size), block_size);

		if (got < 0)
			return error_errno(err, IN_FILE(stream->name), "cannot read");
		buffer->len += (size_t)got;
		const struct slice all = buffer_slice(buffer);
		const char *end = got ? after_last_line(slice_skip(all, searched)) : slice_end(all);

		if (end) {
			*out = (struct block){ slice_between(all.ptr, end), got == 0 };
			stream->taken = out->text.len;
			return 0;
		}
	}
}
