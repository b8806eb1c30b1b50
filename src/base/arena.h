/* arena.h: memory for things that die together.  Not to be shared between threads. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stdarg.h>
#include <stddef.h>

#include "base/macros.h"
#include "base/slice.h"

struct arena;

struct arena *arena_new(void) NEVER_NULL;
void arena_free(struct arena *arena);

/* Give back all that was allocated, but keep a block for the next use. */
void arena_reset(struct arena *arena);

/* Call `release(object)` when the arena is reset or freed, the latest first. */
void arena_defer(struct arena *arena, void (*release)(void *object), void *object);

/* Free `child` then too. */
void arena_adopt(struct arena *arena, struct arena *child);

/* `count` zeroed objects, aligned for any type. */
void *arena_alloc(struct arena *arena, size_t count, size_t size) NEVER_NULL;
#define ARENA_NEW(arena, type) ((type *)arena_alloc(arena, 1, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_alloc(arena, count, sizeof(type)))

/* Room for `len` bytes of text, not zeroed, and a NUL after them. */
char *arena_text(struct arena *arena, size_t len) NEVER_NULL;

/* Copies, each with a NUL after it. */
char *arena_strdup(struct arena *arena, const char *text) NEVER_NULL;
char *arena_string(struct arena *arena, struct slice text) NEVER_NULL;
struct slice arena_slice(struct arena *arena, struct slice text);

char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3) NEVER_NULL;
char *arena_vprintf(struct arena *arena, const char *format, va_list args) PRINTF_LIKE(2, 0);

#endif
