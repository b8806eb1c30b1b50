#include <yaml.h>

#include "base/alloc.h"
#include "base/ascii.h"
#include "base/map.h"
#include "base/utf8.h"
#include "table/yaml.h"

/* Long text counts as more nodes, so that aliases cannot multiply it either. */
enum { BYTES_PER_NODE = 100 };

/* A node, and how large it would be with its aliases written out. */
struct measured {
	const struct tree *tree;
	size_t nodes;
	unsigned height;
};

struct reader {
	yaml_parser_t parser;
	yaml_event_t event;
	struct slice text;
	struct location start;
	struct map anchors; /* of struct measured */
	size_t aliased;
	int minor_version; /* that the document's %YAML gives, or 0 */
	const struct tree *parent; /* of the node that starts next */
	struct arena *arena;
	struct error *err;
};

static struct location here(const struct reader *reader)
{
	return AT_LINE(reader->start.file, reader->start.line + reader->event.start_mark.line);
}

/* A mark's index is no offset, since it counts characters. */
static bool is_indenting_tab(struct slice text, yaml_mark_t mark)
{
	struct slice line = { 0 };

	text = skip_bom(text);
	for (size_t i = 0; i <= mark.line; i++)
		if (!slice_next_line(&text, &line))
			return false;
	return mark.column < line.len && line.ptr[mark.column] == '\t';
}

static int syntax_error(const struct reader *reader)
{
	const yaml_parser_t *parser = &reader->parser;
	struct location at = reader->start;

	if (parser->error == YAML_MEMORY_ERROR)
		out_of_memory();
	at.line += parser->problem_mark.line;
	if (parser->error == YAML_READER_ERROR)
		for (size_t i = 0; i < MIN(parser->problem_offset, reader->text.len); i++)
			at.line += reader->text.ptr[i] == '\n';
	if (parser->error != YAML_READER_ERROR &&
	    is_indenting_tab(reader->text, parser->problem_mark))
		return error_set(reader->err, at, "not YAML: indent with spaces, not with tabs");
	if (!parser->context)
		return error_set(reader->err, at, "not YAML: %s", parser->problem);
	return error_set(reader->err, at, "not YAML: %s %s that starts on line %lu",
			 parser->problem, parser->context,
			 reader->start.line + parser->context_mark.line);
}

static int advance(struct reader *reader)
{
	yaml_event_delete(&reader->event);
	return yaml_parser_parse(&reader->parser, &reader->event) ? 0 : syntax_error(reader);
}

static const char *keep(struct reader *reader, const yaml_char_t *text)
{
	return text ? arena_strdup(reader->arena, (const char *)text) : NULL;
}

static bool is_tag(const char *tag, const char *name)
{
	return tag && strcmp(tag, name) == 0;
}

static enum tree_quoting quoting_of(yaml_scalar_style_t style)
{
	switch (style) {
	case YAML_SINGLE_QUOTED_SCALAR_STYLE:
		return TREE_SINGLE_QUOTED;
	case YAML_DOUBLE_QUOTED_SCALAR_STYLE:
		return TREE_DOUBLE_QUOTED;
	case YAML_LITERAL_SCALAR_STYLE:
		return TREE_LITERAL;
	case YAML_FOLDED_SCALAR_STYLE:
		return TREE_FOLDED;
	default:
		return TREE_PLAIN;
	}
}

/* The yes, no, on and off that are bools only in YAML 1.1. */
static bool is_old_bool(const struct tree *scalar)
{
	return scalar->kind == TREE_BOOL && scalar->text.len <= strlen("yes");
}

/* Such as 0x1f, 0o17, 017, 1_000 and 1:30, which some version takes for numbers. */
static bool may_be_number(const char *text)
{
	text += is_sign(*text);
	if (text[0] == '0' && text[1] && strchr("xob", text[1]))
		return text[2] && !text[2 + strspn(text + 2, "0123456789abcdefABCDEF_")];
	return is_digit(*text) && !text[strspn(text, "0123456789_:.")] &&
	       strchr(text, '.') == strrchr(text, '.');
}

static void settle_meaning(struct tree *scalar, bool is_typed, int minor_version)
{
	if (!is_old_bool(scalar))
		scalar->is_ambiguous =
			scalar->kind == TREE_STRING && may_be_number(scalar->text.ptr);
	else if (!is_typed && minor_version >= 2)
		scalar->kind = TREE_STRING;
	else
		scalar->is_ambiguous = !is_typed && minor_version == 0;
}

static struct measured read_scalar(struct reader *reader)
{
	const struct slice text = { (const char *)reader->event.data.scalar.value,
				    reader->event.data.scalar.length };
	const char *tag = keep(reader, reader->event.data.scalar.tag);
	const enum tree_quoting quoting = quoting_of(reader->event.data.scalar.style);
	const bool is_typed = is_tag(tag, YAML_INT_TAG) || is_tag(tag, YAML_FLOAT_TAG) ||
			      is_tag(tag, YAML_BOOL_TAG) || is_tag(tag, YAML_NULL_TAG);
	const bool is_string = is_tag(tag, YAML_STR_TAG) || is_tag(tag, "!") ||
			       (quoting != TREE_PLAIN && !is_typed);
	struct tree *tree = tree_new_scalar(reader->arena,
					    is_string ? TREE_STRING : tree_plain_kind(text), text);

	tree->line = (unsigned)here(reader).line;
	tree->tag = tag;
	tree->quoting = quoting;
	if (!is_string)
		settle_meaning(tree, is_typed, reader->minor_version);
	return (struct measured){ tree, 1 + text.len / BYTES_PER_NODE, 0 };
}

static int too_deep(const struct reader *reader)
{
	return error_set(reader->err, here(reader), "nested more than %d deep", TREE_MAX_DEPTH);
}

static int read_alias(struct measured *out, struct reader *reader, unsigned depth)
{
	const char *name = (const char *)reader->event.data.alias.anchor;
	const struct measured *target = map_get(&reader->anchors, slice_of(name));

	if (!target)
		return error_set(reader->err, here(reader),
				 "the alias '*%s' follows no finished anchor", name);
	if (depth + target->height > TREE_MAX_DEPTH)
		return too_deep(reader);
	reader->aliased += target->nodes;
	if (reader->aliased > TREE_MAX_ALIASED)
		return error_set(reader->err, here(reader), "aliases expand to more than %d nodes",
				 TREE_MAX_ALIASED);
	*out = *target;
	return 0;
}

/* The map's own keys win, and then those that were merged first. */
static int merge(struct reader *reader, struct tree *map, const struct tree *from)
{
	if (tree_is_scalar(from))
		return error_set(reader->err, AT_LINE(reader->start.file, from->line),
				 "'<<' needs a mapping or a list of mappings");
	for (size_t i = 0; i < from->len; i++) {
		const struct tree_item item = from->items[i];

		if (!item.key && merge(reader, map, item.value) < 0)
			return -1;
		if (item.key && !tree_find(map, item.key->text))
			tree_put(reader->arena, map, item.key, item.value);
	}
	return 0;
}

static int read_node(struct measured *out, struct reader *reader, unsigned depth);

static int read_child(const struct tree **out, struct measured *parent, struct reader *reader,
		      unsigned depth)
{
	struct measured child;

	reader->parent = parent->tree;
	if (read_node(&child, reader, depth + 1) < 0)
		return -1;
	parent->nodes += child.nodes;
	parent->height = MAX(parent->height, child.height + 1);
	*out = child.tree;
	return advance(reader);
}

/* Keys go by their text, and one that is left out is not the empty string. */
static const struct tree *spelt_out(const struct tree *key, struct arena *arena)
{
	if (key->kind != TREE_NULL || key->text.len > 0)
		return key;
	struct tree *null = tree_new_scalar(arena, TREE_NULL, slice_of("null"));

	null->line = key->line;
	return null;
}

static int read_pairs(struct tree *map, struct measured *size, struct reader *reader,
		      unsigned depth)
{
	struct tree merged = { .kind = TREE_LIST };

	while (reader->event.type != YAML_MAPPING_END_EVENT) {
		const struct tree *key, *value;

		if (read_child(&key, size, reader, depth) < 0 ||
		    read_child(&value, size, reader, depth) < 0)
			return -1;
		if (!tree_is_scalar(key))
			return error_set(
				reader->err, AT_LINE(reader->start.file, key->line),
				"%s cannot be a key; text that starts with '{' or '[' needs quotes",
				tree_kind_name(key->kind));
		if (key->quoting == TREE_PLAIN && slice_is(key->text, "<<"))
			tree_append(reader->arena, &merged, value);
		else
			tree_put(reader->arena, map, spelt_out(key, reader->arena), value);
	}
	return merge(reader, map, &merged);
}

/* Into a list, or into the map of an !!omap. */
static int read_items(struct tree *tree, struct measured *size, struct reader *reader,
		      unsigned depth)
{
	while (reader->event.type != YAML_SEQUENCE_END_EVENT) {
		const struct tree *item;

		if (read_child(&item, size, reader, depth) < 0)
			return -1;
		if (tree->kind == TREE_LIST)
			tree_append(reader->arena, tree, item);
		else if (item->kind == TREE_MAP && item->len == 1)
			tree_put(reader->arena, tree, item->items[0].key, item->items[0].value);
		else
			return error_set(reader->err, AT_LINE(reader->start.file, item->line),
					 "an item of an !!omap must be one key with its value");
	}
	return 0;
}

static int read_container(struct measured *out, struct reader *reader, unsigned depth)
{
	const bool has_pairs = reader->event.type == YAML_MAPPING_START_EVENT;
	const char *tag = keep(reader, has_pairs ? reader->event.data.mapping_start.tag :
						   reader->event.data.sequence_start.tag);
	const bool is_map = has_pairs || is_tag(tag, TREE_TAG_PREFIX "omap");
	struct tree *tree = tree_new(reader->arena, is_map ? TREE_MAP : TREE_LIST);

	if (depth == TREE_MAX_DEPTH)
		return too_deep(reader);
	tree->line = (unsigned)here(reader).line;
	tree->tag = tag;
	tree_expect_record(reader->arena, tree, depth > 0 ? reader->parent : NULL);
	*out = (struct measured){ tree, 1, 1 };
	if (advance(reader) < 0)
		return -1;
	return (has_pairs ? read_pairs : read_items)(tree, out, reader, depth);
}

/* From the node's first event to its last. */
static int read_node(struct measured *out, struct reader *reader, unsigned depth)
{
	const yaml_event_t *event = &reader->event;
	const char *anchor;

	if (event->type == YAML_ALIAS_EVENT)
		return read_alias(out, reader, depth);
	if (event->type == YAML_SCALAR_EVENT) {
		anchor = keep(reader, event->data.scalar.anchor);
		*out = read_scalar(reader);
	} else {
		anchor = keep(reader, event->type == YAML_MAPPING_START_EVENT ?
					      event->data.mapping_start.anchor :
					      event->data.sequence_start.anchor);
		if (read_container(out, reader, depth) < 0)
			return -1;
	}
	if (anchor) {
		struct measured *target = ARENA_NEW(reader->arena, struct measured);

		*target = *out;
		map_put(reader->arena, &reader->anchors, slice_of(anchor), target);
	}
	return 0;
}

static int read_documents(struct trees *out, struct reader *reader)
{
	while (reader->event.type != YAML_STREAM_END_EVENT) {
		struct measured document;

		if (reader->event.type == YAML_DOCUMENT_START_EVENT) {
			const yaml_version_directive_t *const version =
				reader->event.data.document_start.version_directive;

			reader->minor_version = version ? version->minor : 0;
			reader->anchors = (struct map){ 0 };
			if (advance(reader) < 0 || read_node(&document, reader, 0) < 0)
				return -1;
			VEC_PUSH(reader->arena, out, document.tree);
		}
		if (advance(reader) < 0)
			return -1;
	}
	return 0;
}

int yaml_read_all(struct trees *out, struct slice text, struct location start, struct arena *arena,
		  struct error *err)
{
	struct reader reader = {
		.text = text,
		.start = AT_LINE(start.file, MAX(start.line, 1)),
		.arena = arena,
		.err = err,
	};

	if (!yaml_parser_initialize(&reader.parser))
		out_of_memory();
	yaml_parser_set_input_string(&reader.parser,
				     (const unsigned char *)(text.len ? text.ptr : ""), text.len);
	const int status = read_documents(out, &reader);

	yaml_event_delete(&reader.event);
	yaml_parser_delete(&reader.parser);
	return status;
}

int yaml_read(const struct tree **out, struct slice text, struct location start,
	      struct arena *arena, struct error *err)
{
	struct trees documents = { 0 };

	if (yaml_read_all(&documents, text, start, arena, err) < 0)
		return -1;
	/* A closing "---" starts an empty document. */
	for (size_t i = 1; i < documents.len; i++)
		if (documents.items[i]->kind != TREE_NULL)
			return error_set(err, AT_LINE(start.file, documents.items[i]->line),
					 "expected one YAML document, but here is another");
	*out = documents.len ? documents.items[0] : tree_new_scalar(arena, TREE_NULL, slice_of(""));
	return 0;
}
