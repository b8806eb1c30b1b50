/* plural.h: counts in messages, for nouns that take an s. */
#ifndef BASE_PLURAL_H
#define BASE_PLURAL_H

#include "base/arena.h"

static inline const char *plural(size_t count)
{
	return count == 1 ? "" : "s";
}

/* "1 file", "2 files". */
static inline const char *counted(struct arena *arena, size_t count, const char *noun)
{
	return arena_printf(arena, "%zu %s%s", count, noun, plural(count));
}

#endif
