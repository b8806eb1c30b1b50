#include "diff/intern.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/hash.h"

/* Lines are hashed this many at a time, so that their slots come from memory side by side. */
enum { BATCH = 32 };

/* Token 0 is that of an empty slot, and so of every line that the first text lacks. */
struct slot {
	uint32_t hash, token;
};

struct dictionary {
	struct slice text; /* the first one, which alone adds lines */
	struct slot *slots;
	size_t size;
	size_t *starts; /* where each token's line is in `text` */
	uint32_t last_token;
};

static bool token_is(const struct dictionary *dictionary, uint32_t token, struct slice line)
{
	const struct slice rest = slice_skip(dictionary->text, dictionary->starts[token]);

	return (line.ptr[line.len - 1] == '\n' ? rest.len >= line.len : rest.len == line.len) &&
	       memcmp(rest.ptr, line.ptr, line.len) == 0;
}

static struct slot *home_of(const struct dictionary *dictionary, uint32_t hash)
{
	return &dictionary->slots[(uint64_t)hash * dictionary->size >> 32];
}

static uint32_t token_for(struct dictionary *dictionary, struct slice line, uint32_t hash, bool add)
{
	struct slot *slot = home_of(dictionary, hash);

	while (slot->token && (slot->hash != hash || !token_is(dictionary, slot->token, line)))
		if (++slot == dictionary->slots + dictionary->size)
			slot = dictionary->slots;
	if (!slot->token && add) {
		*slot = (struct slot){ hash, ++dictionary->last_token };
		dictionary->starts[slot->token] = (size_t)(line.ptr - dictionary->text.ptr);
	}
	return slot->token;
}

static void tokenize(struct dictionary *dictionary, uint32_t *tokens, struct slice text, bool add)
{
	while (text.len > 0) {
		struct slice lines[BATCH];
		uint32_t hashes[BATCH];
		size_t count = 0;

		for (; count < BATCH && slice_next_line(&text, &lines[count]); count++) {
			hashes[count] = (uint32_t)hash_bytes(lines[count]);
			__builtin_prefetch(home_of(dictionary, hashes[count]));
		}
		for (size_t i = 0; i < count; i++)
			*tokens++ = token_for(dictionary, lines[i], hashes[i], add);
	}
}

size_t intern_lines(struct run a, struct slice a_text, struct run b, struct slice b_text)
{
	struct dictionary dictionary = { .text = a_text, .size = a.len + a.len / 2 + 1 };

	dictionary.slots = xcalloc(dictionary.size, sizeof(*dictionary.slots));
	dictionary.starts = xreallocarray(NULL, a.len + 1, sizeof(*dictionary.starts));
	tokenize(&dictionary, a.tokens, a_text, true);
	tokenize(&dictionary, b.tokens, b_text, false);
	free(dictionary.slots);
	free(dictionary.starts);
	return (size_t)dictionary.last_token + 1;
}
