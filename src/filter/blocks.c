#include "filter/blocks.h"

#include "base/line_ends.h"
#include "base/read_ahead.h"
#include "base/utf8.h"

enum { WORTH_A_THREAD = 64 * 1024, MAX_LINE_MEGABYTES = 1024 };

struct block_stream {
	struct byte_source source;
	struct buffer buffer;
	size_t taken;
	const char *name;
	struct arena *arena;
};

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

static void release_stream(void *object)
{
	struct block_stream *const stream = object;

	buffer_release(&stream->buffer);
}

static struct block_stream *stream_new(struct arena *arena)
{
	struct block_stream *const stream = ARENA_NEW(arena, struct block_stream);

	stream->arena = arena;
	arena_defer(arena, release_stream, stream);
	return stream;
}

struct block_stream *block_stream_of_pipe(int fd, const char *name, struct arena *arena)
{
	struct block_stream *const stream = stream_new(arena);

	stream->source = file_source(fd, name, arena);
	stream->name = name;
	return stream;
}

struct block_stream *block_stream_of_compressed(struct slice stored, const char *name,
						struct arena *arena)
{
	struct block_stream *const stream = stream_new(arena);

	stream->source = unpacker_new(stored, name, arena);
	stream->name = name;
	if (stored.len >= WORTH_A_THREAD)
		stream->source = read_ahead(stream->source, arena);
	return stream;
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
			stream->source.read(stream->source.context,
					    buffer_reserve(buffer, block_size), block_size, err);

		if (got < 0)
			return -1;
		buffer->len += (size_t)got;
		const struct slice all = buffer_slice(buffer);
		const char *end = got ? after_last_line(slice_skip(all, searched)) : slice_end(all);

		if (end) {
			*out = (struct block){ slice_between(all.ptr, end), got == 0 };
			stream->taken = out->text.len;
			return 0;
		}
		if (buffer->len > MAX_LINE_MEGABYTES << 20)
			return error_set(err, IN_FILE(stream->name),
					 "has a line of more than %d MB, which is the limit for a "
					 "pipe or a compressed file",
					 MAX_LINE_MEGABYTES);
	}
}

struct text_blocks text_blocks_of(struct slice text)
{
	return (struct text_blocks){ text, compression_of(text) ? block_stream_of_compressed(
									  text, NULL, arena_new()) :
								  NULL };
}

int text_blocks_next(struct block *out, struct text_blocks *blocks, size_t block_size,
		     struct error *err)
{
	if (!blocks->stream) {
		*out = block_take(&blocks->rest, block_size);
		return 0;
	}
	if (block_read(out, blocks->stream, block_size, err) < 0)
		return -1;
	if (!blocks->has_started)
		out->text = skip_bom(out->text);
	blocks->has_started = true;
	return 0;
}

void text_blocks_release(struct text_blocks *blocks)
{
	if (blocks->stream)
		arena_free(blocks->stream->arena);
}
