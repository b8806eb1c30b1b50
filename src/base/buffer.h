/* buffer.h: bytes that grow, on the heap.  A zeroed buffer is empty. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/arena.h"
#include "base/macros.h"
#include "base/slice.h"

struct buffer {
	char *data;
	size_t len;
	size_t capacity;
};

void buffer_release(struct buffer *buffer);
void buffer_grow(struct buffer *buffer, size_t extra);

/* Room for `extra` more bytes and a NUL.  The caller writes there and adds to `len`. */
static inline char *buffer_reserve(struct buffer *buffer, size_t extra)
{
	if (!buffer->data || buffer->capacity - buffer->len <= extra)
		buffer_grow(buffer, extra);
	return buffer->data + buffer->len;
}

static inline void buffer_add(struct buffer *buffer, struct slice text)
{
	if (text.len == 0)
		return;
	memcpy(buffer_reserve(buffer, text.len), text.ptr, text.len);
	buffer->len += text.len;
}

static inline void buffer_add_char(struct buffer *buffer, char byte)
{
	*buffer_reserve(buffer, 1) = byte;
	buffer->len++;
}

static inline void buffer_add_string(struct buffer *buffer, const char *text)
{
	buffer_add(buffer, slice_of(text));
}

void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);

/* Views of the content, valid until the buffer changes. */
static inline struct slice buffer_slice(const struct buffer *buffer)
{
	return (struct slice){ buffer->data ? buffer->data : "", buffer->len };
}
const char *buffer_string(struct buffer *buffer);

/* Hand the content, with a NUL after it, to `arena`, and leave the buffer empty. */
struct slice buffer_finish(struct buffer *buffer, struct arena *arena);

#endif
