#include "compare/tree/blocks.h"

struct block *blocks_find(struct blocks *blocks, struct block_key key)
{
	if (!blocks->first.key.rule)
		blocks->first.key = key;
	if (blocks->first.key.rule == key.rule && blocks->first.key.column == key.column)
		return &blocks->first;
	struct block *block = map_get(&blocks->others, BYTES_OF(key));

	if (block)
		return block;
	if (!blocks->arena)
		blocks->arena = arena_new();
	block = ARENA_NEW(blocks->arena, struct block);
	block->key = key;
	map_put(blocks->arena, &blocks->others, BYTES_OF(block->key), block);
	return block;
}

void blocks_release(struct blocks *blocks)
{
	if (blocks->arena)
		arena_free(blocks->arena);
}
