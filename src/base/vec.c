#include "base/vec.h"

#include "base/alloc.h"

void *vec_grow(struct arena *arena, void *items, size_t *capacity, size_t needed, size_t item_size)
{
	const size_t old = *capacity;

	*capacity = MAX(needed, old < 2 ? 4 : old * 2);
	if (!arena)
		return xreallocarray(items, *capacity, item_size);
	void *moved = arena_alloc(arena, *capacity, item_size);

	return old ? memcpy(moved, items, old * item_size) : moved;
}
