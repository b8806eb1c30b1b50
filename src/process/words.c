#include "process/words.h"

#include "base/buffer.h"

static const char blanks[] = " \t\r\n";

/* The length of the shell operator that starts `text`, or 0.  In the value of an option, as in
 * --columns=a;b, a single character is data unless it ends the word. */
static size_t operator_len(const char *text, struct slice word_so_far)
{
	const size_t len = strncmp(text, "$(", 2) == 0 ? 2 : strspn(text, "|&;<>`");
	const bool is_in_value =
		word_so_far.len > 0 && memchr(word_so_far.ptr, '=', word_so_far.len);

	return len == 1 && is_in_value && !strchr(blanks, text[1]) ? 0 : len;
}

/* Returns the end of the word, or NULL if a quote or a backslash is left open.  `symbol`, if it
 * is still empty, gets the first shell operator that nothing protects. */
static const char *read_word(struct buffer *word, struct slice *symbol, const char *text)
{
	const char *const start = text;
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
			if (!quote && symbol->len == 0)
				*symbol = (struct slice){
					text, operator_len(text, slice_between(start, text))
				};
			buffer_add_char(word, *text);
		}
	}
	return quote ? NULL : text;
}

/* Whether the blanks that start `text` lead to a line that a shell would take for a new command.
 * One that is indented, or starts with an option, plainly goes on with this one. */
static bool starts_next_command(const char *text)
{
	const char *next = text + strspn(text, blanks);

	return next > text && next[-1] == '\n' && *next && *next != '-';
}

static int split(struct strings *out, struct slice *symbol, const char *text, struct location at,
		 struct arena *arena, struct error *err)
{
	for (const char *rest = text; *(rest += strspn(rest, blanks));) {
		struct buffer word = { 0 };

		rest = read_word(&word, symbol, rest);
		if (rest && symbol->len == 0 && starts_next_command(rest))
			*symbol = slice_of("\n");
		strings_add(arena, out, buffer_finish(&word, arena).ptr);
		if (!rest)
			return error_set(err, at, "unclosed quote or final backslash in: %s", text);
	}
	return 0;
}

int words_split(struct strings *out, const char *text, struct location at, struct arena *arena,
		struct error *err)
{
	return split(out, &(struct slice){ 0 }, text, at, arena, err);
}

int words_split_command(struct strings *out, const char *text, struct location at,
			struct arena *arena, struct error *err)
{
	struct slice symbol = { 0 };

	if (split(out, &symbol, text, at, arena, err) < 0)
		return -1;
	if (symbol.len > 0 && *symbol.ptr == '\n')
		return error_set(
			err, at,
			"no shell sees this command, so its next line would be part of its arguments; use sh -c '...', or indent that line if that is meant");
	if (symbol.len > 0)
		return error_set(
			err, at,
			"no shell sees this command, so '%.*s' would be part of its arguments; use sh -c '...', or quote it if that is meant",
			SLICE_ARG(symbol));
	return 0;
}

bool word_is_shell_operator(const char *word)
{
	static const char *const operators[] = { "&&", "||", "|",  "|&", "&",	"<",	"<<", ">",
						 ">>", "&>", "1>", "2>", "2>>", "2>&1", ">&2" };

	for (size_t i = 0; i < ARRAY_LEN(operators); i++)
		if (strcmp(word, operators[i]) == 0)
			return true;
	return false;
}
