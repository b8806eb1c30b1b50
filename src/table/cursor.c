#include "table/cursor.h"

/* Cursors are made often, so the rooms are not cleared. */
void cursor_init(struct cursor *cursor, const struct tree *list_or_map)
{
	cursor->item = (struct tree_item){ 0 };
	cursor->count = 0;
	cursor->parent = list_or_map;
	cursor->next = list_or_map->is_lazy ? list_or_map->lazy->start : NULL;
	cursor->is_done = cursor->is_in_content = false;
	cursor->key_room.large = cursor->value_room.large = (struct buffer){ 0 };
}

void cursor_release(struct cursor *cursor)
{
	if (cursor->key_room.large.data)
		buffer_release(&cursor->key_room.large);
	if (cursor->value_room.large.data)
		buffer_release(&cursor->value_room.large);
}

int cursor_pass_item(struct cursor *cursor, struct error *err)
{
	const struct tree *const value = cursor->item.value;

	if (value && value->is_lazy) {
		if (lazy_node_finish(value, err) < 0)
			return -1;
		cursor->next = value->lazy->end;
	}
	cursor->item = (struct tree_item){ 0 };
	return 0;
}

int cursor_next(struct cursor *cursor, struct error *err)
{
	const struct tree *const parent = cursor->parent;

	if (!parent->is_lazy) {
		cursor->is_done = cursor->count == parent->len;
		cursor->item =
			cursor->is_done ? (struct tree_item){ 0 } : parent->items[cursor->count++];
		return !cursor->is_done;
	}
	if (cursor->is_done)
		return 0;
	if (cursor_pass_item(cursor, err) < 0)
		return -1;
	const int status = parent->lazy->file->read_item(cursor, err);

	cursor->count += status > 0;
	cursor->is_done = status == 0;
	return status;
}

int cursor_finish(struct cursor *cursor, struct error *err)
{
	int status;

	do
		status = cursor_next(cursor, err);
	while (status > 0);
	return status;
}

int lazy_node_finish(const struct tree *node, struct error *err)
{
	if (!node->is_lazy || node->lazy->end)
		return 0;
	struct cursor cursor;

	cursor_init(&cursor, node);
	int status = cursor_finish(&cursor, err);

	/* An element has its content after its attributes. */
	if (status == 0 && !node->lazy->end) {
		cursor.is_done = false;
		status = cursor_finish(&cursor, err);
	}
	cursor_release(&cursor);
	return status;
}

unsigned long cursor_line(const struct cursor *cursor)
{
	unsigned long line = 1;

	for (const char *at = cursor->parent->lazy->file->text.ptr; at < cursor->next; at++)
		line += *at == '\n';
	return line;
}

static const struct tree *keep_node(const struct tree *node, struct arena *arena)
{
	if (!node)
		return NULL;
	struct tree *const copy = ARENA_NEW(arena, struct tree);

	*copy = *node;
	if (tree_is_scalar(node)) {
		copy->text = arena_slice(arena, node->text);
	} else if (node->is_lazy) {
		copy->lazy = ARENA_NEW(arena, struct lazy_node);
		*copy->lazy = *node->lazy;
	}
	return copy;
}

struct tree_item cursor_keep(const struct cursor *cursor, struct arena *arena)
{
	return (struct tree_item){ keep_node(cursor->item.key, arena),
				   keep_node(cursor->item.value, arena) };
}

static int load(const struct tree **node, size_t *room, struct arena *arena, struct error *err)
{
	if ((*room)-- == 0)
		return 0;
	if (!(*node)->is_lazy)
		return 1;
	struct tree *const built = tree_new(arena, (*node)->kind);
	struct cursor cursor;
	int status = 1, more = 0;

	cursor_init(&cursor, *node);
	while (status > 0 && (more = cursor_next(&cursor, err)) > 0) {
		struct tree_item item = cursor.item;

		if (!item.value->is_lazy)
			item.value = keep_node(item.value, arena);
		status = load(&item.value, room, arena, err);
		if (item.key)
			tree_put(arena, built, keep_node(item.key, arena), item.value);
		else
			tree_append(arena, built, item.value);
	}
	cursor_release(&cursor);
	*node = built;
	return more < 0 ? -1 : status;
}

int tree_load(const struct tree **out, const struct tree *node, size_t max_nodes,
	      struct arena *arena, struct error *err)
{
	const int status = load(&node, &max_nodes, arena, err);

	if (status > 0)
		*out = node;
	return status;
}

struct slice text_room_copy(struct text_room *room, const char *prefix, struct slice text)
{
	const size_t prefix_len = *prefix ? strlen(prefix) : 0, len = prefix_len + text.len;
	char *copy = room->small;

	if (len >= sizeof(room->small)) {
		room->large.len = 0;
		copy = buffer_reserve(&room->large, len);
	}
	memmove(copy + prefix_len, text.ptr, text.len);
	for (size_t i = 0; i < prefix_len; i++)
		copy[i] = prefix[i];
	copy[len] = '\0';
	return (struct slice){ copy, len };
}

void cursor_set_node(struct cursor *cursor, enum tree_kind kind, const char *start)
{
	const struct lazy_node *const parent = cursor->parent->lazy;

	cursor->node = (struct lazy_node){ parent->file, start, NULL, parent->depth + 1 };
	cursor->value = (struct tree){ kind, .is_lazy = true, .lazy = &cursor->node };
	cursor->item.value = &cursor->value;
}

struct tree *lazy_root(struct lazy_file *file, enum tree_kind kind, const char *start,
		       struct arena *arena)
{
	struct tree *const root = tree_new(arena, kind);

	root->is_lazy = true;
	root->lazy = ARENA_NEW(arena, struct lazy_node);
	*root->lazy = (struct lazy_node){ file, start };
	return root;
}
