/* blocks.h: the numbers of one array of a tree, in the blocks that share a scale and a sign.
 *
 * An array is a list, with the lists that it holds directly.  Its own numbers are one column, and
 * so is each key of the maps in it.  A block is what one rule decides of one column. */
#ifndef COMPARE_TREE_BLOCKS_H
#define COMPARE_TREE_BLOCKS_H

#include <stdint.h>

#include "base/map.h"

struct block {
	struct block_key {
		uint64_t rule; /* its place among the rules, from 1 */
		uint64_t column; /* a hash of the keys below the array */
	} key;
	double scale;
	size_t misses, negated_misses; /* numbers out of tolerance, under either sign */
	bool is_noted;
};

/* A zeroed one is empty. */
struct blocks {
	struct block first; /* most arrays have no other */
	struct arena *arena;
	struct map others;
};

/* The block of that key, which is new if need be. */
struct block *blocks_find(struct blocks *blocks, struct block_key key);
void blocks_release(struct blocks *blocks);

static inline bool is_negated(const struct block *block)
{
	return block->negated_misses < block->misses;
}

#endif
