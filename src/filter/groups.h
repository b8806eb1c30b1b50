/* groups.h: the lines that unordered rules collect, and the groups that they are written as. */
#ifndef FILTER_GROUPS_H
#define FILTER_GROUPS_H

#include "filter/filter.h"
#include "filter/sort.h"

struct stage;

struct collected_lines {
	VEC_OF(struct sorted_line); /* on the heap */
	size_t bytes;
};

struct collection {
	const struct stage *stage;
	struct slice lasting; /* text that outlives the collection; other lines are copied */
	struct arena *arena;
	struct collected_lines *by_rule;
	size_t rule_count;
	size_t rule, line; /* how far it has been read */
	struct buffer piece;
};

struct collection *collection_new(const struct stage *stage, struct slice lasting,
				  struct arena *arena);

/* Gives the line as it is stored, with an LF. */
struct slice collection_add(struct collection *collection, size_t rule, struct slice line);

/* Move the lines of `other` here.  Its arena must last. */
void collection_merge(struct collection *collection, struct collection *other);

bool collection_is_empty(const struct collection *collection);
void collection_sort(struct collection *collection, unsigned threads);

/* The next lines of the groups' text, valid until the next call.  False at the end. */
bool collection_read(struct collection *collection, size_t block_size, struct slice *piece);

/* Where the body and the groups are in a whole filtered text, which ends with these groups. */
struct filtered collection_layout(const struct collection *collection, struct slice text,
				  struct arena *arena);

/* As filter_recognize(), for the unordered stage, or NULL. */
struct filtered groups_recognize(const struct stage *stage, struct slice text, struct arena *arena);

#endif
