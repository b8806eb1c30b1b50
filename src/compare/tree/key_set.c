#include "compare/tree/key_set.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/hash.h"

void key_set_init(struct key_set *set)
{
	set->others = NULL;
	set->count = set->capacity = 0;
}

void key_set_release(struct key_set *set)
{
	free(set->others);
}

static uint64_t hash_of(struct slice key)
{
	return hash_bytes(key) | UINT64_C(1) << 63;
}

static uint64_t *slot_of(const struct key_set *set, uint64_t hash)
{
	size_t at = hash & (set->capacity - 1);

	while (set->others[at] && set->others[at] != hash)
		at = (at + 1) & (set->capacity - 1);
	return &set->others[at];
}

static bool has_hash(const struct key_set *set, uint64_t hash)
{
	for (size_t i = 0; i < MIN(set->count, ARRAY_LEN(set->first)); i++)
		if (set->first[i] == hash)
			return true;
	return set->others && *slot_of(set, hash);
}

bool key_set_has(const struct key_set *set, struct slice key)
{
	return has_hash(set, hash_of(key));
}

static void grow(struct key_set *set)
{
	uint64_t *const old = set->others;
	const size_t old_capacity = set->capacity;

	set->capacity = MAX(2 * old_capacity, 8 * ARRAY_LEN(set->first));
	set->others = xcalloc(set->capacity, sizeof(*old));
	for (size_t i = 0; i < old_capacity; i++)
		if (old[i])
			*slot_of(set, old[i]) = old[i];
	free(old);
}

bool key_set_add(struct key_set *set, struct slice key)
{
	const uint64_t hash = hash_of(key);

	if (has_hash(set, hash))
		return false;
	if (set->count < ARRAY_LEN(set->first)) {
		set->first[set->count++] = hash;
	} else if (set->count < MAX_REMEMBERED_KEYS) {
		if (2 * ++set->count > set->capacity)
			grow(set);
		*slot_of(set, hash) = hash;
	}
	return true;
}
