/* map.h: a hash table from bytes to pointers, in an arena.  A zeroed map is empty. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include "base/arena.h"

struct map {
	struct map_entry *entries;
	size_t len;
	size_t capacity;
};

/* The value of `key`, or NULL. */
void *map_get(const struct map *map, struct slice key);

/* Set the value of `key`, which is borrowed, to a pointer that is not NULL. */
void map_put(struct arena *arena, struct map *map, struct slice key, void *value);

/* For a map used as a set: add `key`, and tell whether it is new. */
bool map_add(struct arena *arena, struct map *map, struct slice key);

#endif
