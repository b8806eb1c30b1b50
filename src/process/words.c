#include "process/words.h"

#include "base/buffer.h"

static const char blanks[] = " \t\r\n";

/* Returns the end of the word, or NULL if a quote or a backslash is left open. */
static const char *read_word(struct buffer *word, const char *text)
{
	char quote = '\0';

	for (; *text && (quote || !strchr(blanks, *text)); text++) {
		if (*text == quote) {
			quote = '\0';
		} else if (!quote && (*text == '\'' || *text == '"')) {
			quote = *text;
		} else if (*text == '\\' &&
			   (!quote || (quote == '"' && (text[1] == '"' || text[1] == '\\')))) {
			if (!*++text)
				return NULL;
			buffer_add_char(word, *text);
		} else {
			buffer_add_char(word, *text);
		}
	}
	return quote ? NULL : text;
}

int words_split(struct strings *out, const char *text, struct location at, struct arena *arena,
		struct error *err)
{
	for (const char *rest = text; *(rest += strspn(rest, blanks));) {
		struct buffer word = { 0 };

		rest = read_word(&word, rest);
		strings_add(arena, out, buffer_finish(&word, arena).ptr);
		if (!rest)
			return error_set(err, at, "unclosed quote or final backslash in: %s", text);
	}
	return 0;
}
