/* tree.h: the one model of JSON, YAML and a table's metadata.
 *
 * A tree lives in an arena, and is not changed once it is built: YAML aliases share nodes.  The
 * readers (json.h, yaml.h) keep to the limits below, so a walk may recurse. */
#ifndef TABLE_TREE_H
#define TABLE_TREE_H

#include <stdint.h>

#include "base/vec.h"

enum {
	TREE_MAX_DEPTH = 256,
	TREE_MAX_ALIASED = 1000000, /* nodes that aliases may add to one file, if written out */
};

/* What YAML's own tags start with, and "!!" stands for. */
#define TREE_TAG_PREFIX "tag:yaml.org,2002:"

enum tree_kind { TREE_NULL, TREE_BOOL, TREE_INTEGER, TREE_FLOAT, TREE_STRING, TREE_LIST, TREE_MAP };
enum tree_quoting { TREE_PLAIN, TREE_SINGLE_QUOTED, TREE_DOUBLE_QUOTED, TREE_LITERAL, TREE_FOLDED };

struct tree_item {
	const struct tree *key; /* a scalar, known by its text; NULL in a list */
	const struct tree *value;
};

struct tree {
	/* Nodes are many, so these share a word. */
	__extension__ enum tree_kind kind : 8;
	__extension__ enum tree_quoting quoting : 8;
	bool is_lazy : 1; /* a list or map that has no `items`: only a cursor can read it */

	/* A YAML scalar that its versions read differently, such as off or 010. */
	bool is_ambiguous : 1;
	unsigned line; /* from 1; 0 if it was not read from a file, and for a JSON key */
	const char *tag; /* a YAML tag, or NULL */
	union {
		struct { /* a scalar */
			struct slice text; /* as written, less quotes and escapes; a NUL follows */
			double number; /* 0 or 1 for a bool; an integer's `text` is the exact one */
		};
		struct { /* a list, or a map in its written order */
			VEC_OF(struct tree_item);
			union {
				struct tree_index *index; /* private */
				struct lazy_node *lazy; /* see cursor.h */
			};
		};
	};
};

/* The documents of a file. */
struct trees {
	VEC_OF(const struct tree *);
};

static inline bool tree_is_scalar(const struct tree *tree)
{
	return tree->kind < TREE_LIST;
}

static inline bool tree_is_number(const struct tree *tree)
{
	return tree->kind == TREE_INTEGER || tree->kind == TREE_FLOAT;
}

/* "a list", "a whole number" and so on. */
const char *tree_kind_name(enum tree_kind kind);

/* A key's value, in constant time.  NULL if there is none, or if `map` is NULL or no map. */
const struct tree *tree_find(const struct tree *map, struct slice key);
const struct tree_item *tree_find_item(const struct tree *map, struct slice key);
const struct tree *tree_get(const struct tree *map, const char *key);

/* The node at "solver.steps[2].size", or NULL.  ".2" is the same as "[2]", "[-1]" is a list's last
 * item, and a key that itself holds dots is found too. */
const struct tree *tree_at(const struct tree *root, const char *path);

/* A key that the map was given twice, the later value winning; or NULL. */
const struct tree *tree_repeated_key(const struct tree *map);

/* All such keys, as a list; or NULL. */
const struct tree *tree_repeated_keys(const struct tree *map);

/* False unless it is an integer that fits. */
bool tree_int64(const struct tree *tree, int64_t *out);

/* A scalar that borrows its text.  A NUL must follow a bool's or a number's. */
struct tree tree_scalar(enum tree_kind kind, struct slice text);

/* Building.  Text is copied.  A bool's or a number's is spelt as in JSON or YAML. */
struct tree *tree_new(struct arena *arena, enum tree_kind list_or_map) NEVER_NULL;
struct tree *tree_new_scalar(struct arena *arena, enum tree_kind kind, struct slice text)
	NEVER_NULL;
struct tree *tree_new_string(struct arena *arena, const char *text) NEVER_NULL;

/* The kind that YAML gives to `text` when it has no quotes. */
enum tree_kind tree_plain_kind(struct slice text);

/* Make room in a new list or map for as many items as the last value of `parent` has, which may be
 * NULL.  Records are alike, and growing leaves waste in the arena. */
void tree_expect_record(struct arena *arena, struct tree *tree, const struct tree *parent);

void tree_append(struct arena *arena, struct tree *list, const struct tree *value);

/* Set a key's value.  A key that is there already keeps its place. */
void tree_put(struct arena *arena, struct tree *map, const struct tree *key,
	      const struct tree *value);
void tree_set(struct arena *arena, struct tree *map, const char *key, const struct tree *value);
void tree_put_all(struct arena *arena, struct tree *map, const struct tree *from);

/* "1 2.5" or "1, 2.5" as a list, and "1" as a number; else `tree` itself. */
const struct tree *tree_numbers_in_string(const struct tree *tree, struct arena *arena);

/* A list or map whose items' values may be replaced.  It takes no further items. */
struct tree *tree_shallow_copy(struct arena *arena, const struct tree *tree) NEVER_NULL;

#endif
