#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"

enum { FIRST_CAPACITY = 128, WORTH_COPYING = 4096 };

void buffer_release(struct buffer *buffer)
{
	free(buffer->data);
	*buffer = (struct buffer){ 0 };
}

void buffer_grow(struct buffer *buffer, size_t extra)
{
	const size_t usual = buffer->capacity + buffer->capacity / 2 + FIRST_CAPACITY;

	buffer->capacity = MAX(buffer->len + extra + 1, usual);
	buffer->data = xreallocarray(buffer->data, buffer->capacity, 1);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
	for (size_t room = FIRST_CAPACITY;;) {
		va_list args;

		va_start(args, format);
		const int len = vsnprintf(buffer_reserve(buffer, room), room + 1, format, args);
		va_end(args);
		if (len < 0)
			out_of_memory();
		if ((size_t)len <= room) {
			buffer->len += (size_t)len;
			return;
		}
		room = (size_t)len;
	}
}

const char *buffer_string(struct buffer *buffer)
{
	*buffer_reserve(buffer, 0) = '\0';
	return buffer->data;
}

struct slice buffer_finish(struct buffer *buffer, struct arena *arena)
{
	struct slice text = { buffer_string(buffer), buffer->len };

	if (text.len < WORTH_COPYING) {
		text = arena_slice(arena, text);
		free(buffer->data);
	} else {
		arena_defer(arena, free, buffer->data);
	}
	*buffer = (struct buffer){ 0 };
	return text;
}
