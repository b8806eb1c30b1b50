#include <ctype.h>
#include <math.h>

#include "base/buffer.h"
#include "format/check/tokens.h"
#include "number/decimal.h"
#include "table/columns/columns.h"

#define MARKS "{},:;"

/* Substitutions that refer to each other can double a token at every step. */
enum { MAX_SUBSTITUTED_BYTES = 16 << 20 };

struct lexer {
	const char *next, *end;
	const char *line_start;
	struct location at; /* of what is being read */
	const struct definitions *substitutions;
	struct arena *arena;
	struct error *err;
};

static void advance(struct lexer *lexer, size_t count)
{
	for (; count > 0; count--) {
		if (*lexer->next++ == '\n') {
			lexer->line_start = lexer->next;
			lexer->at.line++;
		}
	}
	lexer->at.column = (unsigned long)(lexer->next - lexer->line_start) + 1;
}

static bool starts_comment(const char *text)
{
	return text[0] == '/' && (text[1] == '/' || text[1] == '*');
}

static int skip_blanks_and_comments(struct lexer *lexer)
{
	for (;;) {
		advance(lexer, strspn(lexer->next, " \t\n\v\f\r"));
		if (!starts_comment(lexer->next))
			return 0;
		if (lexer->next[1] == '/') {
			advance(lexer, strcspn(lexer->next, "\n"));
			continue;
		}
		const char *close = strstr(lexer->next + 2, "*/");

		if (!close)
			return error_set(lexer->err, lexer->at, "this comment is never closed");
		advance(lexer, (size_t)(close + 2 - lexer->next));
	}
}

static bool is_digit_separator(const char *text, size_t index)
{
	return text[index] == '\'' && index > 0 && isdigit((unsigned char)text[index - 1]) &&
	       isdigit((unsigned char)text[index + 1]);
}

static size_t bare_len(const char *text)
{
	size_t len = 0;

	while (is_digit_separator(text, len) ||
	       (!strchr(MARKS "\"'# \t\n\v\f\r", text[len]) && !starts_comment(text + len)))
		len++;
	return len;
}

static int replace_all(const char **text, const struct definition *substitution,
		       struct lexer *lexer)
{
	struct buffer result = { 0 };
	const char *rest = *text;

	for (const char *found; (found = strstr(rest, substitution->name));) {
		buffer_add(&result, slice_between(rest, found));
		buffer_add_string(&result, substitution->text);
		rest = found + strlen(substitution->name);
		if (result.len > MAX_SUBSTITUTED_BYTES) {
			buffer_release(&result);
			return error_set(lexer->err, lexer->at,
					 "substituting %s makes this longer than %d MB",
					 substitution->name, MAX_SUBSTITUTED_BYTES >> 20);
		}
	}
	if (rest != *text) {
		buffer_add_string(&result, rest);
		*text = buffer_finish(&result, lexer->arena).ptr;
	}
	return 0;
}

static int substitute(const char **out, struct slice written, struct lexer *lexer)
{
	*out = arena_string(lexer->arena, written);
	for (size_t i = 0; i < lexer->substitutions->len && strchr(*out, '@'); i++)
		if (replace_all(out, &lexer->substitutions->items[i], lexer) < 0)
			return -1;
	return 0;
}

/* Make a word a number if it is one. */
static int classify(struct token *token, struct lexer *lexer)
{
	char *digits = arena_text(lexer->arena, strlen(token->text));
	struct decimal number;
	size_t len = 0;

	for (size_t i = 0; token->text[i]; i++)
		if (!is_digit_separator(token->text, i))
			digits[len++] = token->text[i];
	if (!decimal_parse(&number, (struct slice){ digits, len }) || number.kind != DECIMAL_FINITE)
		return 0;
	token->number = decimal_to_double(&number);
	if (isinf(token->number))
		return error_set(lexer->err, token->at, "the number %s is too large", token->text);
	token->kind = TOKEN_NUMBER;
	return 0;
}

static int read_token(struct token *out, struct lexer *lexer)
{
	if (skip_blanks_and_comments(lexer) < 0)
		return -1;
	const char first = *lexer->next;
	struct slice text = { lexer->next, 1 };

	*out = (struct token){ TOKEN_END, "", .at = lexer->at };
	if (first == '\0')
		return 0;
	if (first == '#')
		return error_set(lexer->err, lexer->at, "'#' does not start a comment; use //");
	if (strchr(MARKS, first)) {
		out->kind = TOKEN_MARK;
		out->text = arena_string(lexer->arena, text);
	} else if (first == '"' || first == '\'') {
		out->kind = TOKEN_STRING;
		text.len = columns_quoted_len(slice_between(text.ptr, lexer->end));
		if (text.len == 0)
			return error_set(lexer->err, lexer->at,
					 "this string is not closed on its line");
		if (substitute(&out->text, (struct slice){ text.ptr + 1, text.len - 2 }, lexer) < 0)
			return -1;
	} else {
		out->kind = TOKEN_WORD;
		text.len = bare_len(text.ptr);
		if (substitute(&out->text, text, lexer) < 0 || classify(out, lexer) < 0)
			return -1;
	}
	advance(lexer, text.len);
	return 0;
}

int tokens_split(struct tokens *out, const char *text, const char *file,
		 const struct definitions *substitutions, struct arena *arena, struct error *err)
{
	struct lexer lexer = {
		text, text + strlen(text), text, { file, 1, 1 }, substitutions, arena, err
	};
	struct {
		VEC_OF(struct token);
	} all = { 0 };
	struct token token;

	do {
		if (read_token(&token, &lexer) < 0)
			return -1;
		VEC_PUSH(arena, &all, token);
	} while (token.kind != TOKEN_END);
	*out = (struct tokens){ all.items, arena, err };
	return 0;
}
