/* vec.h: growable arrays.  A zeroed one is empty, and growing moves its items.
 *
 * With an arena, the items live and die there.  With a NULL arena they are on the heap, which suits
 * large arrays, and the owner frees `items`. */
#ifndef BASE_VEC_H
#define BASE_VEC_H

#include <stddef.h>

#include "base/arena.h"

/* The members of such an array: `struct rules { VEC_OF(struct rule); };` */
#define VEC_OF(type) \
	type *items; \
	size_t len;  \
	size_t capacity

/* Make room for `extra` more items.  Both macros evaluate `vec` more than once. */
#define VEC_RESERVE(arena, vec, extra)                                                          \
	((vec)->len + (extra) > (vec)->capacity ?                                               \
		 (void)((vec)->items = vec_grow(arena, (vec)->items, &(vec)->capacity,          \
						(vec)->len + (extra), sizeof(*(vec)->items))) : \
		 (void)0)

/* Append an item, which may be a compound literal but must not read `vec`. */
#define VEC_PUSH(arena, vec, ...) \
	(VEC_RESERVE(arena, vec, 1), (void)((vec)->items[(vec)->len++] = (__VA_ARGS__)))

void *vec_grow(struct arena *arena, void *items, size_t *capacity, size_t needed, size_t item_size)
	NEVER_NULL;

#endif
