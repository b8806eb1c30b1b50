/* key_set.h: the keys that a lazy map has had so far, by their hashes, in bounded memory.
 *
 * Only the first MAX_REMEMBERED_KEYS are kept.  No value escapes through that: while two maps are
 * in step, each value of a repeated key is compared with its like. */
#ifndef COMPARE_TREE_KEY_SET_H
#define COMPARE_TREE_KEY_SET_H

#include <stdint.h>

#include "base/slice.h"

enum { MAX_REMEMBERED_KEYS = 500000 };

struct key_set {
	uint64_t first[16]; /* most maps have no more */
	uint64_t *others; /* a hash table, where 0 is free */
	size_t count, capacity;
};

void key_set_init(struct key_set *set);
void key_set_release(struct key_set *set);
bool key_set_has(const struct key_set *set, struct slice key);

/* False if the key is there already. */
bool key_set_add(struct key_set *set, struct slice key);

#endif
