#include "base/hash.h"

/* Inlined, so that no program pays for loading another library. */
#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

uint64_t hash_bytes(struct slice text)
{
	return XXH3_64bits(text.ptr, text.len);
}

uint64_t hash_more(uint64_t earlier, struct slice text)
{
	return XXH3_64bits_withSeed(text.ptr, text.len, earlier);
}
