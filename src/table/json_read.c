/* json-c's own parser keeps no lines, clamps large integers and lets `1.` through.  It also
 * turns some surrogates, paired or not, into U+FFFD, which would make different strings equal. */
#include "table/json.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "base/hash.h"
#include "base/utf8.h"
#include "number/decimal.h"

enum { END = -1, RECENT_KEYS = 64 };

struct reader {
	const char *next, *end;
	struct location at;
	struct buffer decoded; /* the last string that held an escape */
	struct tree *recent_keys[RECENT_KEYS]; /* by their hashes */
	const struct tree *parent; /* of the value that starts next */
	struct arena *arena;
	struct error *err;
};

static int peek(const struct reader *reader)
{
	return reader->next < reader->end ? (unsigned char)*reader->next : END;
}

static bool take(struct reader *reader, char byte)
{
	const bool is_there = peek(reader) == byte;

	reader->next += is_there;
	return is_there;
}

static void skip_space(struct reader *reader)
{
	for (int c; (c = peek(reader)) == ' ' || c == '\n' || c == '\t' || c == '\r';) {
		reader->at.line += c == '\n';
		reader->next++;
	}
}

static int expected(const struct reader *reader, const char *what)
{
	struct slice rest = slice_between(reader->next, reader->end), line;

	if (!slice_next_line(&rest, &line))
		return error_set(reader->err, reader->at,
				 "not JSON: expected %s, but the text ends", what);
	line = slice_chomp(line);
	return error_set(reader->err, reader->at, "not JSON: expected %s at '%.*s'", what,
			 (int)MIN(line.len, 20), line.ptr);
}

/* Pass the "\uXXXX" that starts `text`, and give its value; or -1. */
static long take_code_unit(struct slice *text)
{
	char digits[5] = "";

	if (text->len < 6 || !slice_starts_with(*text, "\\u"))
		return -1;
	memcpy(digits, text->ptr + 2, 4);
	*text = slice_skip(*text, 6);
	return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

/* Pass the escape that starts `text`, and give its character, or its lone surrogate; or -1. */
static long take_escape(struct slice *text)
{
	enum { HIGH = 0xd800, LOW = 0xdc00, HALF = 0x400 };
	static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
	const char *letter = strchr(letters, text->ptr[1]);

	if (letter) {
		*text = slice_skip(*text, 2);
		return meanings[letter - letters];
	}
	const long first = take_code_unit(text);
	struct slice rest = *text;
	const long second = take_code_unit(&rest);

	if (first < HIGH || first >= LOW || second < LOW || second >= LOW + HALF)
		return first;
	*text = rest;
	return 0x10000 + (first - HIGH) * HALF + (second - LOW);
}

static int decode_string(struct tree **out, struct reader *reader, struct slice text)
{
	struct buffer *decoded = &reader->decoded;
	char bytes[UTF8_MAX_BYTES];

	decoded->len = 0;
	for (const char *escape; (escape = memchr(text.ptr, '\\', text.len));) {
		buffer_add(decoded, slice_between(text.ptr, escape));
		text = slice_between(escape, slice_end(text));
		const long code = take_escape(&text);

		if (code < 0)
			return error_set(reader->err, reader->at,
					 "not JSON: a string has a bad escape");
		buffer_add(decoded, (struct slice){ bytes, utf8_encode((uint32_t)code, bytes) });
	}
	buffer_add(decoded, text);
	*out = tree_new_scalar(reader->arena, TREE_STRING, buffer_slice(decoded));
	return 0;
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
	const char *start = reader->next++;
	bool has_escape = false;

	while (!take(reader, '"')) {
		has_escape |= take(reader, '\\');
		uint32_t code;
		const int c = peek(reader);
		const size_t len =
			c < 0x80 ? 1 : utf8_decode(slice_between(reader->next, reader->end), &code);

		if (c < ' ')
			return error_set(
				reader->err, reader->at,
				"not JSON: a string is not closed, or holds a control character");
		if (len == 0)
			return error_set(reader->err, reader->at,
					 "not JSON: a string is not UTF-8");
		reader->next += len;
	}
	const struct slice text = slice_between(start + 1, reader->next - 1);

	if (!has_escape)
		*out = is_key ? key_node(reader, text) :
				tree_new_scalar(reader->arena, TREE_STRING, text);
	else if (decode_string(out, reader, text) < 0)
		return -1;
	(*out)->quoting = TREE_DOUBLE_QUOTED;
	(*out)->line = is_key ? 0 : (unsigned)reader->at.line;
	return 0;
}

static bool take_digits(struct reader *reader)
{
	const char *start = reader->next;

	while (isdigit(peek(reader)))
		reader->next++;
	return reader->next > start;
}

static bool take_number(struct reader *reader, enum tree_kind *kind)
{
	take(reader, '-');
	if (!take(reader, '0') && !take_digits(reader))
		return false;
	const char *integer_end = reader->next;

	if (take(reader, '.') && !take_digits(reader))
		return false;
	if (take(reader, 'e') || take(reader, 'E')) {
		if (!take(reader, '+'))
			take(reader, '-');
		if (!take_digits(reader))
			return false;
	}
	*kind = reader->next == integer_end ? TREE_INTEGER : TREE_FLOAT;
	return true;
}

static bool take_bare_value(struct reader *reader, enum tree_kind *kind)
{
	static const struct {
		const char *text;
		enum tree_kind kind;
	} words[] = {
		{ "null", TREE_NULL }, { "true", TREE_BOOL },	   { "false", TREE_BOOL },
		{ "NaN", TREE_FLOAT }, { "Infinity", TREE_FLOAT }, { "-Infinity", TREE_FLOAT },
	};
	const char *start = reader->next;

	if (take_number(reader, kind))
		return true;
	reader->next = start;
	for (size_t i = 0; i < ARRAY_LEN(words); i++) {
		if (slice_starts_with(slice_between(start, reader->end), words[i].text)) {
			reader->next += strlen(words[i].text);
			*kind = words[i].kind;
			return true;
		}
	}
	return false;
}

static int read_value(struct tree **out, struct reader *reader, unsigned depth);

static int read_item(struct tree *parent, struct reader *reader, unsigned depth)
{
	struct tree *key = NULL, *value = NULL;

	if (parent->kind == TREE_MAP) {
		skip_space(reader);
		if (peek(reader) != '"')
			return expected(reader, "a key in double quotes");
		if (read_string(&key, reader, true) < 0)
			return -1;
		skip_space(reader);
		if (!take(reader, ':'))
			return expected(reader, "':'");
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
	const bool is_map = *reader->next++ == '{';
	const char closer = is_map ? '}' : ']';

	if (depth == TREE_MAX_DEPTH)
		return error_set(reader->err, reader->at, "nested more than %d deep",
				 TREE_MAX_DEPTH);
	*out = tree_new(reader->arena, is_map ? TREE_MAP : TREE_LIST);
	(*out)->line = (unsigned)reader->at.line;
	skip_space(reader);
	if (take(reader, closer))
		return 0;
	tree_expect_record(reader->arena, *out, reader->parent);
	do {
		if (read_item(*out, reader, depth + 1) < 0)
			return -1;
	} while (take(reader, ','));
	return take(reader, closer) ? 0 : expected(reader, is_map ? "',' or '}'" : "',' or ']'");
}

static int read_value(struct tree **out, struct reader *reader, unsigned depth)
{
	skip_space(reader);
	const char *start = reader->next;
	enum tree_kind kind;

	if (peek(reader) == '"')
		return read_string(out, reader, false);
	if (peek(reader) == '{' || peek(reader) == '[')
		return read_container(out, reader, depth);
	if (!take_bare_value(reader, &kind))
		return expected(reader, "a value");
	*out = tree_new_scalar(reader->arena, kind, slice_between(start, reader->next));
	(*out)->line = (unsigned)reader->at.line;
	return 0;
}

int json_read(const struct tree **out, struct slice text, struct location start,
	      struct arena *arena, struct error *err)
{
	struct reader reader = {
		.next = skip_bom(text).ptr,
		.end = slice_end(text),
		.at = AT_LINE(start.file, MAX(start.line, 1)),
		.arena = arena,
		.err = err,
	};
	struct tree *root;
	const int status = read_value(&root, &reader, 0);

	buffer_release(&reader.decoded);
	if (status < 0)
		return -1;
	skip_space(&reader);
	if (peek(&reader) != END)
		return expected(&reader, "the end");
	*out = root;
	return 0;
}

bool json_is_bare_value(struct slice text)
{
	struct reader reader = { .next = text.ptr, .end = slice_end(text) };
	enum tree_kind kind;

	return take_bare_value(&reader, &kind) && peek(&reader) == END;
}
