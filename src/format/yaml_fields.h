/* yaml_fields.h: read a user's YAML mapping by a table of its keys.  Results borrow the tree. */
#ifndef FORMAT_YAML_FIELDS_H
#define FORMAT_YAML_FIELDS_H

#include "base/error.h"
#include "base/string_list.h"
#include "table/tree.h"

/* The file that nodes come from, where results go, and where an error does. */
struct reading {
	const char *file;
	struct arena *arena;
	struct error *err;
};

#define NODE_AT(reading, node) AT_LINE((reading)->file, (node)->line)

/* Word an error about a node, and give -1. */
#define node_error(reading, node, ...) \
	error_set((reading)->err, NODE_AT(reading, node), __VA_ARGS__)

/* A row of the table.  The one destination that is set gives the type, and keeps its value if the
 * key is absent or null.  With none, the key is only allowed.  An empty row ends the table. */
struct field {
	const char *key;
	bool is_required;

	const char **text; /* any scalar */
	bool *flag;
	double *amount; /* a finite number from 0 */
	size_t *count;
	struct strings *texts; /* a list of scalars, or one */
	int *choice; /* the place of a word among `choices`, which ends in NULL */
	const char *const *choices;
	const struct tree **number; /* not NaN */
	const struct tree **list, **map;
	const struct tree **scalars; /* as `texts`, but given as a list of nodes, null ones too */
	const struct tree **any; /* null too */
};

/* The value of one of the format's own keys, in any letter case; NULL if there is none. */
const struct tree *field_node(const struct tree *map, const char *key);

/* Refuses what is not a mapping, and unknown and repeated keys.  `what` names it: "a filter". */
int fields_read(const struct reading *reading, const struct tree *map, const char *what,
		const struct field *fields);

/* The same, but letting other keys be. */
int fields_pick(const struct reading *reading, const struct tree *map, const char *what,
		const struct field *fields);

/* Refuses what is not a mapping, and repeated keys. */
int fields_need_map(const struct reading *reading, const struct tree *map, const char *what);

/* Refuses each of `keys`, which ends in NULL, as one that "does not apply `where`". */
int fields_forbid(const struct reading *reading, const struct tree *map, const char *const *keys,
		  const char *where);

/* How many items a list or map has; 0 for NULL. */
static inline size_t item_count(const struct tree *tree)
{
	return tree ? tree->len : 0;
}

/* The items of a list, or else the node itself: for a key that takes one thing or several. */
const struct tree *as_list(struct arena *arena, const struct tree *node);

#endif
