/* json-c's own parser keeps no lines, clamps large integers and lets `1.` through.  It also
 * turns some surrogates, paired or not, into U+FFFD, which would make different strings equal. */
#include "table/json/scan.h"

#include <stdlib.h>

#include "base/utf8.h"

static struct location here(const struct json_scanner *scanner)
{
	struct location at = scanner->origin;

	for (const char *byte = scanner->start; byte < scanner->next; byte++)
		at.line += *byte == '\n';
	return at;
}

int json_expected(const struct json_scanner *scanner, const char *what)
{
	struct slice rest = slice_between(scanner->next, scanner->end), line;

	if (!slice_next_line(&rest, &line))
		return error_set(scanner->err, here(scanner),
				 "not JSON: expected %s, but the text ends", what);
	line = slice_chomp(line);
	return error_set(scanner->err, here(scanner), "not JSON: expected %s at '%.*s'", what,
			 (int)MIN(line.len, 20), line.ptr);
}

int json_too_deep(const struct json_scanner *scanner)
{
	return error_set(scanner->err, here(scanner), "nested more than %d deep", TREE_MAX_DEPTH);
}

static int bad_string(const struct json_scanner *scanner, const char *why)
{
	return error_set(scanner->err, here(scanner), "not JSON: a string %s", why);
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

static bool decode_string(struct buffer *decoded, struct slice text)
{
	char bytes[UTF8_MAX_BYTES];

	decoded->len = 0;
	for (const char *escape; (escape = memchr(text.ptr, '\\', text.len));) {
		buffer_add(decoded, slice_between(text.ptr, escape));
		text = slice_between(escape, slice_end(text));
		const long code = take_escape(&text);

		if (code < 0)
			return false;
		buffer_add(decoded, (struct slice){ bytes, utf8_encode((uint32_t)code, bytes) });
	}
	buffer_add(decoded, text);
	return true;
}

int json_take_string(struct slice *out, struct json_scanner *scanner, struct buffer *room)
{
	const char *const start = ++scanner->next;
	bool has_escape = false;

	while (scanner->next = json_plain_end(scanner->next, scanner->end),
	       !json_take(scanner, '"')) {
		has_escape |= json_take(scanner, '\\');
		if (scanner->next == scanner->end || (unsigned char)*scanner->next < ' ')
			return bad_string(scanner, "is not closed, or holds a control character");
		uint32_t code;
		const size_t len = utf8_decode(slice_between(scanner->next, scanner->end), &code);

		if (len == 0)
			return bad_string(scanner, "is not UTF-8");
		scanner->next += len;
	}
	*out = slice_between(start, scanner->next - 1);
	if (!has_escape)
		return 0;
	if (!decode_string(room, *out))
		return bad_string(scanner, "has a bad escape");
	*out = buffer_slice(room);
	return 0;
}

bool json_take_bare_value(struct json_scanner *scanner, enum tree_kind *kind)
{
	static const struct {
		const char *text;
		enum tree_kind kind;
	} words[] = {
		{ "null", TREE_NULL }, { "true", TREE_BOOL },	   { "false", TREE_BOOL },
		{ "NaN", TREE_FLOAT }, { "Infinity", TREE_FLOAT }, { "-Infinity", TREE_FLOAT },
	};
	struct json_number number;

	if (json_number_at(&number, scanner->next, scanner->end)) {
		*kind = number.point == number.end ? TREE_INTEGER : TREE_FLOAT;
		scanner->next = number.end;
		return true;
	}
	for (size_t i = 0; i < ARRAY_LEN(words); i++) {
		if (slice_starts_with(slice_between(scanner->next, scanner->end), words[i].text)) {
			scanner->next += strlen(words[i].text);
			*kind = words[i].kind;
			return true;
		}
	}
	return false;
}
