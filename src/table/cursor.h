/* cursor.h: the items of a list or map one at a time, whether it is built or still in its file.
 *
 * A lazy node is a list or map that is only a place in a text.  A cursor reads its items from
 * there, and gives the lists and maps among them as lazy nodes in turn, so a walk needs memory only
 * for its depth.  A node may be read any number of times, or not at all: a cursor checks what it
 * passes over.  Until a file is finished, it may yet prove to be malformed. */
#ifndef TABLE_CURSOR_H
#define TABLE_CURSOR_H

#include "base/buffer.h"
#include "base/error.h"
#include "table/tree.h"

struct cursor;

/* A text that is read in pieces, by one thread at a time. */
struct lazy_file {
	struct slice text;
	const char *path;
	const struct tree *root;
	enum lazy_syntax { LAZY_JSON, LAZY_JSON_LINES, LAZY_XML } syntax;

	int (*read_item)(struct cursor *cursor, struct error *err); /* as cursor_next() */

	/* Check whatever has not been read. */
	int (*finish)(struct lazy_file *file, struct error *err);
};

struct lazy_node {
	struct lazy_file *file;
	const char *start;
	const char *end; /* NULL until the node has been read to there */
	unsigned depth; /* how many nodes it is in */
};

/* Room for a copy of a text, which is on the heap only if it is long. */
struct text_room {
	char small[48];
	struct buffer large;
};

struct cursor {
	/* The latest item, valid until the next.  A lazy node's strings have no NUL after them. */
	struct tree_item item;
	size_t count; /* of the items so far */

	/* The rest is for the readers. */
	const struct tree *parent;
	const char *next; /* where to go on, unless the item is a lazy node */
	bool is_done, is_in_content;
	struct tree key, value;
	struct lazy_node node;
	struct text_room key_room, value_room;
};

void cursor_init(struct cursor *cursor, const struct tree *list_or_map);
void cursor_release(struct cursor *cursor);

/* 1 with the next item; 0, from then on, with an item of NULLs; or -1. */
int cursor_next(struct cursor *cursor, struct error *err);

/* Go on to the end.  Returns 0 or -1. */
int cursor_finish(struct cursor *cursor, struct error *err);

/* Bring `next` past the latest item, reading what is left of that. */
int cursor_pass_item(struct cursor *cursor, struct error *err);

/* The line on which the latest item's value is. */
unsigned long cursor_line(const struct cursor *cursor);

/* A copy of the latest item that outlasts the cursor.  A lazy node stays lazy. */
struct tree_item cursor_keep(const struct cursor *cursor, struct arena *arena);

/* Build what a node holds.  Returns 1; or 0 if that is more than `max_nodes` nodes; or -1. */
int tree_load(const struct tree **out, const struct tree *node, size_t max_nodes,
	      struct arena *arena, struct error *err);

/* Read a node to its end, unless that is known. */
int lazy_node_finish(const struct tree *node, struct error *err);

/* For the readers. */

/* A copy of `prefix` and `text`, with a NUL after them. */
struct slice text_room_copy(struct text_room *room, const char *prefix, struct slice text);

/* Make the lazy node at `start` the item's value. */
void cursor_set_node(struct cursor *cursor, enum tree_kind kind, const char *start);

/* The root of a file, as a lazy node. */
struct tree *lazy_root(struct lazy_file *file, enum tree_kind kind, const char *start,
		       struct arena *arena);

#endif
