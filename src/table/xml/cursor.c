/* expat cannot go back, nor pass over a part, so this finds the pieces of a text itself.  It is
 * safe on any text but right only on XML, and a file is finished by asking expat whether it is
 * that. */
#include "table/xml/cursor.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "table/json/scan.h"
#include "table/xml/check.h"

struct xml_file {
	struct lazy_file file;
	struct xml_check check;
};

static struct xml_file *file_of(const struct tree *element)
{
	return (struct xml_file *)element->lazy->file;
}

static const char *text_end(const struct cursor *cursor)
{
	return slice_end(cursor->parent->lazy->file->text);
}

/* expat's own word on the text comes first. */
static int refuse(struct cursor *cursor, const char *why, struct error *err)
{
	struct xml_file *const xml = file_of(cursor->parent);

	xml->check.has_failed = true;
	if (xml_check_end(&xml->check, xml->file.path, err) < 0)
		return -1;
	return error_set(err, AT_LINE(xml->file.path, cursor_line(cursor)), "%s", why);
}

static int malformed(struct cursor *cursor, struct error *err)
{
	return refuse(cursor, "not XML", err);
}

static struct slice name_at(const char *start, const char *end)
{
	const char *at = start;

	while (at < end && (unsigned char)*at > ' ' && *at != '>' && *at != '/' && *at != '=')
		at++;
	return slice_between(start, at);
}

struct slice xml_name(const struct tree *element)
{
	return name_at(element->lazy->start + 1, slice_end(element->lazy->file->text));
}

/* The character of "lt", "#60" or "#x3c"; or 0. */
static uint32_t referenced_character(struct slice name)
{
	static const char *const names[] = { "lt", "gt", "amp", "quot", "apos" };

	for (size_t i = 0; i < ARRAY_LEN(names); i++)
		if (slice_is(name, names[i]))
			return (uint32_t) "<>&\"'"[i];
	if (!slice_starts_with(name, "#"))
		return 0;
	/* The semicolon ends the digits. */
	const bool is_hex = slice_starts_with(name, "#x");
	const unsigned long code = strtoul(name.ptr + 1 + is_hex, NULL, is_hex ? 16 : 10);

	return code <= 0x10ffff ? (uint32_t)code : 0;
}

enum text_kind { IN_TEXT, IN_ATTRIBUTE, IN_CDATA };

/* Append what `text` stands for.  False if it uses an entity that is not XML's own. */
static bool decode(struct buffer *out, struct slice text, enum text_kind kind)
{
	for (const char *at = text.ptr, *const end = slice_end(text); at < end; at++) {
		struct slice name, rest;
		char bytes[UTF8_MAX_BYTES];

		if (*at == '&' && kind != IN_CDATA) {
			if (!slice_cut(slice_between(at + 1, end), ';', &name, &rest) ||
			    !referenced_character(name))
				return false;
			buffer_add(out,
				   (struct slice){
					   bytes, utf8_encode(referenced_character(name), bytes) });
			at = slice_end(name);
		} else if (kind == IN_ATTRIBUTE && is_markup_space(*at)) {
			at += *at == '\r' && at + 1 < end && at[1] == '\n';
			buffer_add_char(out, ' ');
		} else if (*at == '\r') {
			at += at + 1 < end && at[1] == '\n';
			buffer_add_char(out, '\n');
		} else {
			buffer_add_char(out, *at);
		}
	}
	return true;
}

static bool needs_decoding(struct slice text, enum text_kind kind)
{
	if (kind != IN_ATTRIBUTE)
		return memchr(text.ptr, '&', text.len) || memchr(text.ptr, '\r', text.len);
	for (size_t i = 0; i < text.len; i++)
		if (text.ptr[i] == '&' || (unsigned char)text.ptr[i] < ' ')
			return true;
	return false;
}

/* Add a piece to the item's text, which stays in the file for as long as it can. */
static int add_text(struct cursor *cursor, struct slice piece, enum text_kind kind,
		    struct error *err)
{
	struct buffer *const room = &cursor->value_room.large;
	struct slice *const text = &cursor->value.text;

	if (text->len == 0 && !needs_decoding(piece, kind)) {
		*text = piece;
		return 0;
	}
	if (text->ptr != room->data || text->len == 0) {
		room->len = 0;
		buffer_add(room, *text);
	}
	if (!decode(room, piece, kind))
		return refuse(cursor,
			      "an entity of an external DTD is used, and that is never loaded",
			      err);
	*text = buffer_slice(room);
	return 0;
}

static int give_item(struct cursor *cursor, const char *prefix, struct slice name)
{
	cursor->key = (struct tree){ TREE_STRING,
				     .text = text_room_copy(&cursor->key_room, prefix, name) };
	cursor->item = (struct tree_item){ &cursor->key, &cursor->value };
	return 1;
}

static int read_attribute(struct cursor *cursor, struct error *err)
{
	const char *const end = text_end(cursor);
	const char *at = skip_markup_space(
		cursor->count == 0 ? slice_end(xml_name(cursor->parent)) : cursor->next, end);

	if (at < end && (*at == '>' || (*at == '/' && at + 1 < end))) {
		cursor->is_in_content = true;
		cursor->next = *at == '>' ? at + 1 : NULL;
		if (*at == '/')
			cursor->parent->lazy->end = at + 2;
		return 0;
	}
	const struct slice name = name_at(at, end);

	at = skip_markup_space(slice_end(name), end);
	at = skip_markup_space(at + (at < end), end);
	const char *const quote = at < end ? memchr(at + 1, *at, (size_t)(end - at - 1)) : NULL;

	if (!quote || (*at != '"' && *at != '\''))
		return malformed(cursor, err);
	cursor->next = quote + 1;
	cursor->value = (struct tree){ TREE_STRING };
	if (add_text(cursor, slice_between(at + 1, quote), IN_ATTRIBUTE, err) < 0)
		return -1;
	return give_item(cursor, "@", name);
}

/* Pass a comment, a processing instruction or a CDATA section, and take the text of the last. */
static int read_section(struct cursor *cursor, struct error *err)
{
	static const struct {
		const char *opener, *closer;
	} sections[] = { { "<![CDATA[", "]]>" }, { "<!--", "-->" }, { "<?", "?>" } };
	const struct slice rest = slice_between(cursor->next, text_end(cursor));

	for (size_t i = 0; i < ARRAY_LEN(sections); i++) {
		if (!slice_starts_with(rest, sections[i].opener))
			continue;
		const struct slice inside = slice_skip(rest, strlen(sections[i].opener));
		const char *const closer = slice_find(inside, slice_of(sections[i].closer));

		if (!closer)
			break;
		cursor->next = closer + strlen(sections[i].closer);
		return i > 0 ? 0 :
			       add_text(cursor, slice_between(inside.ptr, closer), IN_CDATA, err);
	}
	return malformed(cursor, err);
}

/* Gather the text up to the next tag. */
static int read_text(struct cursor *cursor, struct error *err)
{
	const char *const end = text_end(cursor);

	cursor->value = (struct tree){ TREE_STRING, .text = { "", 0 } };
	for (;;) {
		const char *const tag = memchr(cursor->next, '<', (size_t)(end - cursor->next));

		if (!tag || tag + 1 == end)
			return malformed(cursor, err);
		if (tag > cursor->next &&
		    add_text(cursor, slice_between(cursor->next, tag), IN_TEXT, err) < 0)
			return -1;
		cursor->next = tag;
		if (tag[1] != '!' && tag[1] != '?')
			return 0;
		if (read_section(cursor, err) < 0)
			return -1;
	}
}

static bool starts_element(const char *at, const char *end)
{
	return end - at > 1 && at[0] == '<' && at[1] != '!' && at[1] != '?' && at[1] != '/';
}

struct slice xml_next_name(const struct tree *element)
{
	const char *const end = slice_end(element->lazy->file->text);
	struct error left_to_its_cursor;

	if (lazy_node_finish(element, &left_to_its_cursor) < 0)
		return slice_of("");
	const char *const tag = skip_markup_space(element->lazy->end, end);

	return starts_element(tag, end) ? name_at(tag + 1, end) : slice_of("");
}

static int read_content(struct cursor *cursor, struct error *err)
{
	const char *const end = text_end(cursor);

	if (!cursor->next)
		return 0;
	const char *tag = skip_markup_space(cursor->next, end);

	if (!starts_element(tag, end)) {
		if (read_text(cursor, err) < 0)
			return -1;
		const struct slice text = cursor->value.text;

		if (skip_markup_space(text.ptr, slice_end(text)) < slice_end(text))
			return give_item(cursor, "", slice_of("text()"));
		tag = cursor->next;
	}
	if (tag[1] == '/') {
		const char *const closer = memchr(tag, '>', (size_t)(end - tag));

		cursor->parent->lazy->end = closer ? closer + 1 : NULL;
		return closer ? 0 : malformed(cursor, err);
	}
	cursor->next = tag;
	cursor_set_node(cursor, TREE_MAP, tag);
	if (cursor->node.depth == TREE_MAX_DEPTH)
		return error_set(err, AT_LINE(cursor->node.file->path, cursor_line(cursor)),
				 "nested more than %d deep", TREE_MAX_DEPTH);
	return give_item(cursor, "", xml_name(&cursor->value));
}

static int read_item(struct cursor *cursor, struct error *err)
{
	return cursor->is_in_content ? read_content(cursor, err) : read_attribute(cursor, err);
}

static int finish(struct lazy_file *file, struct error *err)
{
	if (lazy_node_finish(file->root, err) < 0)
		return -1;
	return xml_check_end(&((struct xml_file *)file)->check, file->path, err);
}

void xml_element_is_checked(const struct tree *element, const char *end)
{
	element->lazy->end = end;
	xml_check_leave_out(&file_of(element)->check, slice_between(element->lazy->start, end));
}

int xml_open(struct lazy_file **out, struct slice text, const char *path, struct arena *arena,
	     struct error *err)
{
	struct xml_file *const xml = ARENA_NEW(arena, struct xml_file);
	const char *root;

	if (xml_simplify(&text, &root, path, arena, err) < 0)
		return -1;
	xml->file = (struct lazy_file){ text, path, NULL, LAZY_XML, read_item, finish };
	xml->file.root = lazy_root(&xml->file, TREE_MAP, root, arena);
	xml->check = xml_check_begin(text, arena);
	*out = &xml->file;
	return 0;
}
