#include "format/check/tokens.h"

#include <ctype.h>

#include "base/suggest.h"

bool tokens_at(const struct tokens *tokens, const char *text)
{
	return (tokens->next->kind == TOKEN_MARK || tokens->next->kind == TOKEN_WORD) &&
	       strcmp(tokens->next->text, text) == 0;
}

bool tokens_accept(struct tokens *tokens, const char *text)
{
	if (!tokens_at(tokens, text))
		return false;
	tokens->next++;
	return true;
}

int tokens_refuse(struct tokens *tokens, const char *wanted)
{
	const struct token *token = tokens->next;

	if (token->kind == TOKEN_END)
		return error_set(tokens->err, token->at, "expected %s, not the end of the file",
				 wanted);
	return error_set(tokens->err, token->at, "expected %s, not %s'%s'", wanted,
			 token->kind == TOKEN_STRING ? "the string " : "", token->text);
}

int tokens_expect(struct tokens *tokens, const char *text)
{
	if (tokens_accept(tokens, text))
		return 0;
	return tokens_refuse(tokens, arena_printf(tokens->arena, "'%s'", text));
}

int tokens_string(const char **out, struct tokens *tokens)
{
	*out = tokens->next->text;
	if (tokens->next->kind != TOKEN_STRING)
		return tokens_refuse(tokens, "a string in quotes");
	tokens->next++;
	return 0;
}

static bool is_identifier(const struct token *token)
{
	for (const char *c = token->text; *c; c++)
		if (*c != '_' && !(c == token->text ? isalpha : isalnum)((unsigned char)*c))
			return false;
	return token->kind == TOKEN_WORD && strcmp(token->text, "true") != 0 &&
	       strcmp(token->text, "false") != 0;
}

int tokens_name(const char **out, struct tokens *tokens)
{
	if (!is_identifier(tokens->next))
		return tokens_string(out, tokens);
	*out = tokens->next++->text;
	return 0;
}

int tokens_number(double *out, struct tokens *tokens)
{
	*out = tokens->next->number;
	if (tokens->next->kind != TOKEN_NUMBER)
		return tokens_refuse(tokens, "a number");
	tokens->next++;
	return 0;
}

int tokens_limit(double *out, struct tokens *tokens)
{
	if (tokens->next->number < 0)
		return tokens_refuse(tokens, "a number from 0");
	return tokens_number(out, tokens);
}

int tokens_boolean(bool *out, struct tokens *tokens)
{
	*out = tokens_accept(tokens, "true");
	return *out || tokens_accept(tokens, "false") ? 0 : tokens_refuse(tokens, "true or false");
}

int tokens_choice(size_t *out, struct tokens *tokens, const char *what, const char *const *choices)
{
	const struct token *token = tokens->next;

	*out = 0;
	if (token->kind != TOKEN_WORD && token->kind != TOKEN_STRING)
		return tokens_refuse(tokens, arena_printf(tokens->arena, "a %s", what));
	while (choices[*out] && strcmp(choices[*out], token->text) != 0)
		++*out;
	if (!choices[*out])
		return error_set(tokens->err, token->at, "unknown %s '%s'%s", what, token->text,
				 did_you_mean(tokens->arena, token->text, choices));
	tokens->next++;
	return 0;
}

int tokens_list(struct tokens *tokens, int (*read_item)(struct tokens *tokens, void *context),
		void *context)
{
	if (tokens_expect(tokens, "{") < 0)
		return -1;
	if (tokens_accept(tokens, "}"))
		return 0;
	do {
		if (read_item(tokens, context) < 0)
			return -1;
	} while (tokens_accept(tokens, ","));
	return tokens_accept(tokens, "}") ? 0 : tokens_refuse(tokens, "',' or '}'");
}

static int read_name(struct tokens *tokens, void *names)
{
	const char *name;

	if (tokens_name(&name, tokens) < 0)
		return -1;
	strings_add(tokens->arena, names, name);
	return 0;
}

int tokens_names(struct strings *out, struct tokens *tokens)
{
	return tokens_list(tokens, read_name, out);
}

static int read_definition(struct tokens *tokens, void *context)
{
	struct definitions *definitions = context;
	struct definition definition = { .at = tokens->next->at };

	if (tokens_name(&definition.name, tokens) < 0 || tokens_expect(tokens, ":") < 0 ||
	    tokens_name(&definition.text, tokens) < 0)
		return -1;
	VEC_PUSH(tokens->arena, definitions, definition);
	return 0;
}

int tokens_definitions(struct definitions *out, struct tokens *tokens)
{
	return tokens_list(tokens, read_definition, out);
}

static int read_variable(struct tokens *tokens, void *definitions)
{
	if (tokens->next->kind == TOKEN_STRING &&
	    (!*tokens->next->text || strchr(tokens->next->text, '=')))
		return tokens_refuse(tokens, "the name of a variable");
	return read_definition(tokens, definitions);
}

int tokens_variables(struct definitions *out, struct tokens *tokens)
{
	return tokens_list(tokens, read_variable, out);
}
