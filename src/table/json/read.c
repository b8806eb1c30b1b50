#include "base/hash.h"
#include "base/utf8.h"
#include "table/json.h"
#include "table/json/scan.h"

enum { RECENT_KEYS = 64 };

struct reader {
	struct json_scanner scanner;
	unsigned line;
	struct buffer decoded; /* the last string that held an escape */
	struct tree *recent_keys[RECENT_KEYS]; /* by their hashes */
	const struct tree *parent; /* of the value that starts next */
	struct arena *arena;
};

static void skip_space(struct reader *reader)
{
	struct json_scanner *const scanner = &reader->scanner;

	while (scanner->next < scanner->end && is_markup_space(*scanner->next))
		reader->line += *scanner->next++ == '\n';
}

/* Records repeat their keys, and one node serves them all. */
static struct tree *key_node(struct reader *reader, struct slice text)
{
	struct tree **recent = &reader->recent_keys[hash_bytes(text) % RECENT_KEYS];

	if (!*recent || !slice_equal((*recent)->text, text))
		*recent = tree_new_scalar(reader->arena, TREE_STRING, text);
	return *recent;
}

static int read_string(struct tree **out, struct reader *reader, bool is_key)
{
	struct slice text;

	if (json_take_string(&text, &reader->scanner, &reader->decoded) < 0)
		return -1;
	*out = is_key ? key_node(reader, text) : tree_new_scalar(reader->arena, TREE_STRING, text);
	(*out)->quoting = TREE_DOUBLE_QUOTED;
	(*out)->line = is_key ? 0 : reader->line;
	return 0;
}

static int read_value(struct tree **out, struct reader *reader, unsigned depth);

static int read_item(struct tree *parent, struct reader *reader, unsigned depth)
{
	struct json_scanner *const scanner = &reader->scanner;
	struct tree *key = NULL, *value = NULL;

	if (parent->kind == TREE_MAP) {
		skip_space(reader);
		if (!json_sees(scanner, '"'))
			return json_expected(scanner, "a key in double quotes");
		if (read_string(&key, reader, true) < 0)
			return -1;
		skip_space(reader);
		if (!json_take(scanner, ':'))
			return json_expected(scanner, "':'");
	}
	reader->parent = parent;
	if (read_value(&value, reader, depth) < 0)
		return -1;
	if (key)
		tree_put(reader->arena, parent, key, value);
	else
		tree_append(reader->arena, parent, value);
	skip_space(reader);
	return 0;
}

static int read_container(struct tree **out, struct reader *reader, unsigned depth)
{
	struct json_scanner *const scanner = &reader->scanner;
	const bool is_map = *scanner->next++ == '{';
	const char closer = is_map ? '}' : ']';

	if (depth == TREE_MAX_DEPTH)
		return json_too_deep(scanner);
	*out = tree_new(reader->arena, is_map ? TREE_MAP : TREE_LIST);
	(*out)->line = reader->line;
	skip_space(reader);
	if (json_take(scanner, closer))
		return 0;
	tree_expect_record(reader->arena, *out, reader->parent);
	do {
		if (read_item(*out, reader, depth + 1) < 0)
			return -1;
	} while (json_take(scanner, ','));
	if (json_take(scanner, closer))
		return 0;
	return json_expected(scanner, is_map ? "',' or '}'" : "',' or ']'");
}

static int read_value(struct tree **out, struct reader *reader, unsigned depth)
{
	struct json_scanner *const scanner = &reader->scanner;

	skip_space(reader);
	const char *start = scanner->next;
	enum tree_kind kind;

	if (json_sees(scanner, '"'))
		return read_string(out, reader, false);
	if (json_sees(scanner, '{') || json_sees(scanner, '['))
		return read_container(out, reader, depth);
	if (!json_take_bare_value(scanner, &kind))
		return json_expected(scanner, "a value");
	*out = tree_new_scalar(reader->arena, kind, slice_between(start, scanner->next));
	(*out)->line = reader->line;
	return 0;
}

int json_read(const struct tree **out, struct slice text, struct location start,
	      struct arena *arena, struct error *err)
{
	const struct location origin = AT_LINE(start.file, MAX(start.line, 1));
	struct reader reader = {
		{ skip_bom(text).ptr, slice_end(text), text.ptr, origin, err },
		.line = (unsigned)origin.line,
		.arena = arena,
	};
	struct tree *root = NULL;
	const int status = read_value(&root, &reader, 0);

	buffer_release(&reader.decoded);
	if (status < 0)
		return -1;
	skip_space(&reader);
	if (reader.scanner.next < reader.scanner.end)
		return json_expected(&reader.scanner, "the end");
	*out = root;
	return 0;
}

bool json_is_bare_value(struct slice text)
{
	struct json_scanner scanner = { text.ptr, slice_end(text) };
	enum tree_kind kind;

	return json_take_bare_value(&scanner, &kind) && scanner.next == scanner.end;
}
