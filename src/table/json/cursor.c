#include "table/json/cursor.h"

#include "base/utf8.h"
#include "table/json.h"
#include "table/json/scan.h"

static struct json_scanner scanner_at(const struct lazy_file *file, const char *next,
				      struct error *err)
{
	return (struct json_scanner){ next, slice_end(file->text), file->text.ptr,
				      AT_LINE(file->path, 1), err };
}

static void skip_space(struct json_scanner *scanner)
{
	scanner->next = skip_markup_space(scanner->next, scanner->end);
}

static bool is_list_of_lines(const struct lazy_node *node)
{
	return node->depth == 0 && node->file->syntax == LAZY_JSON_LINES;
}

const char *json_next_item(const struct cursor *cursor)
{
	const struct lazy_node *const parent = cursor->parent->lazy;
	const char *const end = slice_end(parent->file->text);
	const char *at = skip_markup_space(cursor->next, end);

	if (at == end)
		return NULL;
	if (is_list_of_lines(parent))
		return cursor->count == 0 ||
				       memchr(cursor->next, '\n', (size_t)(at - cursor->next)) ?
			       at :
			       NULL;
	if (cursor->count > 0 && *at != ',')
		return NULL;
	at = skip_markup_space(at + 1, end);
	const char closer = cursor->parent->kind == TREE_MAP ? '}' : ']';

	return cursor->count == 0 && at < end && *at == closer ? NULL : at;
}

static int read_end(const struct cursor *cursor, struct json_scanner *scanner)
{
	struct lazy_node *const parent = cursor->parent->lazy;
	const bool is_map = cursor->parent->kind == TREE_MAP;

	scanner->next += cursor->count == 0 && !is_list_of_lines(parent);
	skip_space(scanner);
	if (is_list_of_lines(parent)) {
		if (scanner->next < scanner->end)
			return json_expected(scanner, "the end of the line");
	} else if (!json_take(scanner, is_map ? '}' : ']')) {
		return json_expected(scanner, is_map ? "',' or '}'" : "',' or ']'");
	}
	parent->end = scanner->next;
	return 0;
}

static int read_key(struct cursor *cursor, struct json_scanner *scanner)
{
	struct slice text;

	if (!json_sees(scanner, '"'))
		return json_expected(scanner, "a key in double quotes");
	if (json_take_string(&text, scanner, &cursor->key_room.large) < 0)
		return -1;
	cursor->key = (struct tree){ TREE_STRING, TREE_DOUBLE_QUOTED,
				     .text = text_room_copy(&cursor->key_room, "", text) };
	cursor->item.key = &cursor->key;
	skip_space(scanner);
	if (!json_take(scanner, ':'))
		return json_expected(scanner, "':'");
	skip_space(scanner);
	return 0;
}

static int read_value(struct cursor *cursor, struct json_scanner *scanner)
{
	const char *const start = scanner->next;
	enum tree_kind kind;

	if (json_sees(scanner, '{') || json_sees(scanner, '[')) {
		cursor_set_node(cursor, *start == '{' ? TREE_MAP : TREE_LIST, start);
		return cursor->node.depth < TREE_MAX_DEPTH ? 0 : json_too_deep(scanner);
	}
	cursor->item.value = &cursor->value;
	if (json_sees(scanner, '"')) {
		cursor->value = (struct tree){ TREE_STRING, TREE_DOUBLE_QUOTED };
		return json_take_string(&cursor->value.text, scanner, &cursor->value_room.large);
	}
	if (!json_take_bare_value(scanner, &kind))
		return json_expected(scanner, "a value");
	cursor->value = tree_scalar(
		kind, text_room_copy(&cursor->value_room, "", slice_between(start, scanner->next)));
	return 0;
}

static int read_item(struct cursor *cursor, struct error *err)
{
	const char *const start = json_next_item(cursor);
	struct json_scanner scanner =
		scanner_at(cursor->parent->lazy->file, start ? start : cursor->next, err);

	if (!start)
		return read_end(cursor, &scanner);
	if ((cursor->parent->kind == TREE_MAP && read_key(cursor, &scanner) < 0) ||
	    read_value(cursor, &scanner) < 0)
		return -1;
	cursor->next = scanner.next;
	return 1;
}

static int finish(struct lazy_file *file, struct error *err)
{
	if (!file->root || !file->root->is_lazy)
		return 0;
	if (lazy_node_finish(file->root, err) < 0)
		return -1;
	struct json_scanner scanner = scanner_at(file, file->root->lazy->end, err);

	skip_space(&scanner);
	return scanner.next == scanner.end ? 0 : json_expected(&scanner, "the end");
}

static struct lazy_file *new_file(enum lazy_syntax syntax, struct slice text, const char *path,
				  struct arena *arena)
{
	struct lazy_file *const file = ARENA_NEW(arena, struct lazy_file);

	*file = (struct lazy_file){ skip_bom(text), path, NULL, syntax, read_item, finish };
	return file;
}

int json_open_lazily(struct lazy_file **out, struct slice text, const char *path,
		     struct arena *arena, struct error *err)
{
	struct lazy_file *const file = *out = new_file(LAZY_JSON, text, path, arena);
	struct json_scanner scanner = scanner_at(file, file->text.ptr, err);

	skip_space(&scanner);
	if (!json_sees(&scanner, '{') && !json_sees(&scanner, '['))
		return json_read(&file->root, text, IN_FILE(path), arena, err);
	file->root =
		lazy_root(file, *scanner.next == '{' ? TREE_MAP : TREE_LIST, scanner.next, arena);
	return 0;
}

int json_lines_open(struct lazy_file **out, struct slice text, const char *path,
		    struct arena *arena, struct error *err)
{
	struct lazy_file *const file = *out = new_file(LAZY_JSON_LINES, text, path, arena);

	(void)err;
	if (skip_markup_space(file->text.ptr, slice_end(text)) < slice_end(text))
		file->root = lazy_root(file, TREE_LIST, file->text.ptr, arena);
	return 0;
}
