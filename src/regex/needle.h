/* needle.h: what a text must hold for a pattern to match in it.
 *
 * A needle is a literal in a wide sense: a run of bytes, each from a set.  That covers `\d\d:\d\d`
 * and letters in either case.  Every text that a pattern matches holds one of its needles. */
#ifndef REGEX_NEEDLE_H
#define REGEX_NEEDLE_H

#include "regex/regex.h"
#include "regex/tree.h"

enum { NEEDLE_MAX_LEN = 32 };

struct byte_set {
	uint64_t bits[4];
};

static inline bool byte_set_has(const struct byte_set *set, unsigned byte)
{
	return set->bits[byte / 64] >> byte % 64 & 1;
}

static inline void byte_set_add(struct byte_set *set, unsigned byte)
{
	set->bits[byte / 64] |= (uint64_t)1 << byte % 64;
}

/* Move `*byte` up to the next member, unless it is one.  False if there is none. */
bool byte_set_seek(const struct byte_set *set, unsigned *byte);

/* A guess at the share of a program's output that is this byte, or any of these. */
double byte_chance(unsigned byte);
double byte_set_chance(const struct byte_set *set);

/* The bytes that a match of a character or a class can start with, and perhaps more. */
struct byte_set first_bytes_of(const struct regex_node *node, bool has_ascii_flag);

struct needle {
	const struct byte_set *sets;
	size_t len;
};

/* Empty if nothing rare enough to be worth seeking is known. */
struct needles {
	VEC_OF(struct needle);
};

struct needles needles_of_literal(struct slice text, struct arena *arena);
struct needles needles_of_tree(const struct regex_tree *tree, struct arena *arena);
struct needles regex_needles(const struct regex *regex, struct arena *arena);

#endif
