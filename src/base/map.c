#include "base/map.h"

#include "base/hash.h"

struct map_entry {
	struct slice key;
	uint64_t hash;
	void *value;
};

static struct map_entry *find(const struct map *map, struct slice key, uint64_t hash)
{
	for (size_t at = (size_t)hash;; at++) {
		struct map_entry *entry = &map->entries[at & (map->capacity - 1)];

		if (!entry->value || (entry->hash == hash && slice_equal(entry->key, key)))
			return entry;
	}
}

static void grow(struct arena *arena, struct map *map)
{
	const struct map old = *map;

	map->capacity = old.capacity ? old.capacity * 2 : 16;
	map->entries = ARENA_ARRAY(arena, struct map_entry, map->capacity);
	for (size_t i = 0; i < old.capacity; i++)
		if (old.entries[i].value)
			*find(map, old.entries[i].key, old.entries[i].hash) = old.entries[i];
}

void *map_get(const struct map *map, struct slice key)
{
	return map->len ? find(map, key, hash_bytes(key))->value : NULL;
}

void map_put(struct arena *arena, struct map *map, struct slice key, void *value)
{
	if (map->len * 4 >= map->capacity * 3)
		grow(arena, map);
	const uint64_t hash = hash_bytes(key);
	struct map_entry *entry = find(map, key, hash);

	map->len += !entry->value;
	*entry = (struct map_entry){ key, hash, value };
}

bool map_add(struct arena *arena, struct map *map, struct slice key)
{
	const size_t before = map->len;

	map_put(arena, map, key, map);
	return map->len > before;
}
