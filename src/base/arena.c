#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"

#ifdef __SANITIZE_ADDRESS__
/* A block for each object, so that the sanitizer sees where it ends. */
enum { BLOCK_SIZE = 0 };
#else
enum { BLOCK_SIZE = 32 * 1024 };
#endif

struct block {
	struct block *older;
	max_align_t data[];
};

struct deferred {
	struct deferred *older;
	void (*release)(void *object);
	void *object;
};

struct arena {
	struct block *blocks;
	struct block *current; /* the one of BLOCK_SIZE that small objects come from */
	size_t used;
	struct deferred *deferred;
};

struct arena *arena_new(void)
{
	return xcalloc(1, sizeof(struct arena));
}

void arena_reset(struct arena *arena)
{
	for (const struct deferred *each = arena->deferred; each; each = each->older)
		each->release(each->object);
	for (struct block *block = arena->blocks, *older; block; block = older) {
		older = block->older;
		if (block == arena->current)
			block->older = NULL;
		else
			free(block);
	}
	*arena = (struct arena){ .blocks = arena->current, .current = arena->current };
}

void arena_free(struct arena *arena)
{
	if (!arena)
		return;
	arena_reset(arena);
	free(arena->current);
	free(arena);
}

void arena_defer(struct arena *arena, void (*release)(void *object), void *object)
{
	struct deferred *deferred = ARENA_NEW(arena, struct deferred);

	*deferred = (struct deferred){ arena->deferred, release, object };
	arena->deferred = deferred;
}

static void free_child(void *child)
{
	arena_free(child);
}

void arena_adopt(struct arena *arena, struct arena *child)
{
	arena_defer(arena, free_child, child);
}

static struct block *add_block(struct arena *arena, size_t size, bool zeroed)
{
	if (size > SIZE_MAX / 2)
		out_of_memory();
	size += sizeof(struct block);
	struct block *block = zeroed ? xcalloc(1, size) : xmalloc(size);

	block->older = arena->blocks;
	arena->blocks = block;
	return block;
}

static bool is_large(size_t size)
{
	return size + 1 > BLOCK_SIZE / 4;
}

static void *take_small(struct arena *arena, size_t size, size_t alignment)
{
	size_t start = (arena->used + alignment - 1) & ~(alignment - 1);

	if (!arena->current || start + size > BLOCK_SIZE) {
		arena->current = add_block(arena, BLOCK_SIZE, false);
		start = 0;
	}
	arena->used = start + size;
	return (char *)arena->current->data + start;
}

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
	size_t total;

	if (__builtin_mul_overflow(count, size, &total) || total == SIZE_MAX)
		out_of_memory();
	if (is_large(total))
		return add_block(arena, total, true)->data;
	return memset(take_small(arena, total, alignof(max_align_t)), 0, total);
}

char *arena_text(struct arena *arena, size_t len)
{
	char *text = is_large(len) ? (char *)add_block(arena, len + 1, false)->data :
				     take_small(arena, len + 1, 1);

	text[len] = '\0';
	return text;
}

char *arena_string(struct arena *arena, struct slice text)
{
	char *copy = arena_text(arena, text.len);

	return text.len ? memcpy(copy, text.ptr, text.len) : copy;
}

char *arena_strdup(struct arena *arena, const char *text)
{
	return arena_string(arena, slice_of(text));
}

struct slice arena_slice(struct arena *arena, struct slice text)
{
	return (struct slice){ arena_string(arena, text), text.len };
}

char *arena_vprintf(struct arena *arena, const char *format, va_list args)
{
	char first_try[256];
	va_list again;

	va_copy(again, args);
	const int len = vsnprintf(first_try, sizeof(first_try), format, args);
	if (len < 0)
		out_of_memory();
	char *text = arena_text(arena, (size_t)len);

	if ((size_t)len < sizeof(first_try))
		memcpy(text, first_try, (size_t)len);
	else
		vsnprintf(text, (size_t)len + 1, format, again);
	va_end(again);
	return text;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	char *text = arena_vprintf(arena, format, args);
	va_end(args);
	return text;
}
