#include "format/check/script.h"
#include "regex/ecmascript.h"

/* A map with known keys, each of which may be given once. */
struct keyed {
	struct check_command *command;
	unsigned seen; /* a bit for each key */
};

static int read_key(size_t *key, struct keyed *map, struct tokens *tokens, const char *const *keys)
{
	const struct location at = tokens->next->at;

	if (tokens_choice(key, tokens, "command option", keys) < 0)
		return -1;
	if (map->seen & 1U << *key)
		return error_set(tokens->err, at, "'%s' is given twice", keys[*key]);
	map->seen |= 1U << *key;
	return tokens_expect(tokens, ":");
}

static int read_lines(struct expected_output *output, struct tokens *tokens)
{
	const char *line;

	output->kind = THESE_LINES;
	if (tokens_at(tokens, "{"))
		return tokens_names(&output->lines, tokens);
	if (tokens_name(&line, tokens) < 0)
		return -1;
	strings_add(tokens->arena, &output->lines, line);
	return 0;
}

static int read_number_part(struct tokens *tokens, void *context)
{
	static const char *const keys[] = { "value", "criterion_value", NULL };
	struct keyed *map = context;
	size_t key;

	if (read_key(&key, map, tokens, keys) < 0)
		return -1;
	return key == 0 ? tokens_number(&map->command->output.value, tokens) :
			  tokens_limit(&map->command->output.criterion, tokens);
}

static int read_number(struct check_command *command, struct tokens *tokens)
{
	enum { BOTH_KEYS = 3 };
	const struct location at = tokens->next->at;
	struct keyed map = { .command = command };

	command->output.kind = A_NUMBER;
	if (tokens_list(tokens, read_number_part, &map) < 0)
		return -1;
	if (map.seen != BOTH_KEYS)
		return error_set(tokens->err, at, "both 'value' and 'criterion_value' are needed");
	return 0;
}

static int read_regex(struct expected_output *output, struct tokens *tokens)
{
	const struct location at = tokens->next->at;

	output->kind = A_MATCH;
	if (tokens_name(&output->pattern, tokens) < 0)
		return -1;
	return ecmascript_compile(&output->regex, output->pattern, at, tokens->arena, tokens->err);
}

static int read_emptiness(struct expected_output *output, struct tokens *tokens)
{
	bool is_empty;

	if (tokens_boolean(&is_empty, tokens) < 0)
		return -1;
	output->kind = is_empty ? THESE_LINES : SOME_LINE;
	return 0;
}

static int read_option(struct tokens *tokens, void *context)
{
	enum { SHALL_FAIL, LINES, NUMBER, REGEX, EMPTINESS };
	static const char *const keys[] = { "shall_fail",
					    "expected_output",
					    "expected_numerical_output",
					    "output_validation_regex",
					    "empty_output",
					    NULL };
	const struct location at = tokens->next->at;
	struct keyed *map = context;
	struct expected_output *output = &map->command->output;
	size_t key;

	if (read_key(&key, map, tokens, keys) < 0)
		return -1;
	if (key == SHALL_FAIL)
		return tokens_boolean(&map->command->shall_fail, tokens);
	if (output->kind != ANY_OUTPUT)
		return error_set(tokens->err, at, "a command can have only one output check");
	if (key == LINES)
		return read_lines(output, tokens);
	if (key == NUMBER)
		return read_number(map->command, tokens);
	return key == REGEX ? read_regex(output, tokens) : read_emptiness(output, tokens);
}

int command_options_parse(struct check_command *command, struct tokens *tokens)
{
	return tokens_list(tokens, read_option, &(struct keyed){ .command = command });
}
