#include "base/escape.h"

#include "base/buffer.h"
#include "base/secrets.h"
#include "base/utf8.h"

/* Stands for a byte that is not UTF-8, added to that byte. */
enum { STRAY_BYTE = 0x110000, SPELLING_SIZE = 16 };

/* How a character is written, or NULL if as it is.  It may use `scratch`. */
typedef const char *speller(uint32_t code, char scratch[SPELLING_SIZE]);

static void escape(FILE *out, struct slice text, speller *spell)
{
	size_t plain = 0;

	while (plain < text.len) {
		char scratch[SPELLING_SIZE];
		uint32_t code = 0;
		size_t len = utf8_decode(slice_skip(text, plain), &code);

		if (len == 0) {
			code = STRAY_BYTE + (unsigned char)text.ptr[plain];
			len = 1;
		}
		const char *spelling = spell(code, scratch);

		if (!spelling) {
			plain += len;
			continue;
		}
		fwrite(text.ptr, 1, plain, out);
		fputs(spelling, out);
		text = slice_skip(text, plain + len);
		plain = 0;
	}
	if (plain)
		fwrite(text.ptr, 1, plain, out);
}

static bool is_control(uint32_t code)
{
	return code < 0x20 || (code >= 0x7f && code < 0xa0);
}

static const char *spell_for_terminal(uint32_t code, char scratch[SPELLING_SIZE])
{
	if (code == '\t' || code == '\n' || (!is_control(code) && code < STRAY_BYTE))
		return NULL;
	snprintf(scratch, SPELLING_SIZE, "\\x%02x", code & 0xff);
	return scratch;
}

static const char *spell_for_markup(uint32_t code, char scratch[SPELLING_SIZE])
{
	switch (code) {
	case '&':
		return "&amp;";
	case '<':
		return "&lt;";
	case '>':
		return "&gt;";
	case '"':
		return "&quot;";
	case '\'':
		return "&#39;";
	case 0xfffe:
		return "\\ufffe";
	case 0xffff:
		return "\\uffff";
	default:
		return spell_for_terminal(code, scratch);
	}
}

static const char *spell_for_json_bytes(uint32_t code, char scratch[SPELLING_SIZE])
{
	static const char escaped[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";

	if (code >= 0x20 && code != '"' && code != '\\')
		return NULL;
	const char *found = code ? strchr(escaped, (int)code) : NULL;

	snprintf(scratch, SPELLING_SIZE, found ? "\\%c" : "\\u%04x",
		 found ? (unsigned)letters[found - escaped] : code);
	return scratch;
}

static const char *spell_for_json(uint32_t code, char scratch[SPELLING_SIZE])
{
	if (code >= STRAY_BYTE)
		return "\\ufffd";
	return code == '<'  ? "\\u003c" :
	       code == 0x7f ? "\\u007f" :
			      spell_for_json_bytes(code, scratch);
}

static const char *spell_for_json_surrogates(uint32_t code, char scratch[SPELLING_SIZE])
{
	if (code < STRAY_BYTE)
		return spell_for_json(code, scratch);
	snprintf(scratch, SPELLING_SIZE, "\\udc%02x", code - STRAY_BYTE);
	return scratch;
}

void escape_terminal(FILE *out, struct slice text)
{
	struct buffer masked = { 0 };

	escape(out, secrets_mask(known_secrets(), text, &masked), spell_for_terminal);
	buffer_release(&masked);
}

void escape_markup(FILE *out, struct slice text)
{
	escape(out, text, spell_for_markup);
}

void escape_json(FILE *out, struct slice text)
{
	fputc('"', out);
	escape(out, text, spell_for_json);
	fputc('"', out);
}

void escape_json_bytes(FILE *out, struct slice text)
{
	fputc('"', out);
	escape(out, text, spell_for_json_bytes);
	fputc('"', out);
}

void escape_json_surrogates(FILE *out, struct slice text)
{
	fputc('"', out);
	escape(out, text, spell_for_json_surrogates);
	fputc('"', out);
}

const char *shell_word(struct arena *arena, const char *word)
{
	static const char safe[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
				   "0123456789_-+=@%:,./";
	struct buffer quoted = { 0 };

	if (*word && word[strspn(word, safe)] == '\0')
		return word;
	buffer_add_char(&quoted, '\'');
	for (; *word; word++) {
		if (*word == '\'')
			buffer_add_string(&quoted, "'\\'");
		buffer_add_char(&quoted, *word);
	}
	buffer_add_char(&quoted, '\'');
	return buffer_finish(&quoted, arena).ptr;
}

/* The length of the printable character that starts `text`, or 0. */
static size_t printable_length(const char *text)
{
	uint32_t code = 0;
	const size_t len = utf8_decode((struct slice){ text, strnlen(text, 4) }, &code);

	return len && !is_control(code) ? len : 0;
}

const char *shown_word(struct arena *arena, const char *word)
{
	struct buffer quoted = { 0 };
	const char *next = word;

	while (*next && printable_length(next))
		next += printable_length(next);
	if (!*next)
		return shell_word(arena, word);
	buffer_add_string(&quoted, "$'");
	for (size_t len; *word; word += MAX(len, 1)) {
		len = printable_length(word);
		if (*word == '\'' || *word == '\\')
			buffer_add_char(&quoted, '\\');
		if (len)
			buffer_add(&quoted, (struct slice){ word, len });
		else if (*word == '\n')
			buffer_add_string(&quoted, "\\n");
		else
			buffer_printf(&quoted, "\\x%02x", (unsigned char)*word);
	}
	buffer_add_char(&quoted, '\'');
	return buffer_finish(&quoted, arena).ptr;
}

static const char *join_words(struct arena *arena, const struct strings *words,
			      const char *(*quote)(struct arena *arena, const char *word))
{
	struct strings quoted = { 0 };

	for (size_t i = 0; i < words->len; i++)
		strings_add(arena, &quoted, quote(arena, words->items[i]));
	return strings_join(arena, &quoted, " ");
}

const char *shell_command(struct arena *arena, const struct strings *words)
{
	return join_words(arena, words, shell_word);
}

const char *shown_command(struct arena *arena, const struct strings *words)
{
	return join_words(arena, words, shown_word);
}
