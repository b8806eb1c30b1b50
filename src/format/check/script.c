#include "format/check/script.h"

#include "base/suggest.h"
#include "base/utf8.h"
#include "expr/formula.h"

#define INITIAL_PRECISION 1e-8

struct reader {
	struct tokens *tokens;
	struct script *script;
	struct location at; /* of the statement */

	/* What a @Test captures. */
	struct criterion criterion;
	struct sampling sampling, area_sampling;
};

static int read_requirements(struct reader *reader)
{
	return tokens_names(&reader->script->requirements, reader->tokens);
}

static int read_environment(struct reader *reader)
{
	return tokens_variables(&reader->script->variables, reader->tokens);
}

static int read_files_to_clean(struct reader *reader)
{
	return tokens_names(&reader->script->files_to_clean, reader->tokens);
}

static int read_folders_to_clean(struct reader *reader)
{
	return tokens_names(&reader->script->folders_to_clean, reader->tokens);
}

static int read_command(struct reader *reader)
{
	struct tokens *tokens = reader->tokens;
	struct check_command command = { .at = reader->at };
	struct strings pieces = { 0 };

	do {
		const char *piece;

		if (tokens_string(&piece, tokens) < 0)
			return -1;
		strings_add(tokens->arena, &pieces, piece);
	} while (tokens->next->kind == TOKEN_STRING);
	command.text = strings_join(tokens->arena, &pieces, " ");
	if (trim(slice_of(command.text)).len == 0)
		return error_set(tokens->err, reader->at, "the command is empty");
	if (tokens_at(tokens, "{") && command_options_parse(&command, tokens) < 0)
		return -1;
	VEC_PUSH(tokens->arena, &reader->script->commands, command);
	return 0;
}

static int read_precision(struct reader *reader)
{
	if (tokens_limit(&reader->criterion.precision, reader->tokens) < 0)
		return -1;
	if (reader->tokens->next->kind != TOKEN_NUMBER)
		return 0;
	return tokens_limit(&reader->criterion.second_precision, reader->tokens);
}

static int read_column(struct column_ref *out, struct tokens *tokens)
{
	const struct token *token = tokens->next;

	if (token->kind == TOKEN_STRING)
		*out = (struct column_ref){ .text = token->text };
	else if (token->kind == TOKEN_NUMBER && !token->text[strspn(token->text, "0123456789'")] &&
		 token->number >= 1 && token->number <= FORMULA_MAX_COLUMN)
		*out = (struct column_ref){ .number = (size_t)token->number };
	else
		return tokens_refuse(
			tokens, arena_printf(tokens->arena,
					     "a column (a whole number from 1 to %d, or a string)",
					     FORMULA_MAX_COLUMN));
	tokens->next++;
	return 0;
}

static int read_method(struct sampling *out, struct tokens *tokens)
{
	enum { NONE = INTERPOLATE_LOCAL_SPLINE + 1 };
	static const char *const methods[] = { [INTERPOLATE_LINEAR] = "Linear",
					       [INTERPOLATE_SPLINE] = "Spline",
					       [INTERPOLATE_LOCAL_SPLINE] = "LocalSpline",
					       [NONE] = "None",
					       NULL };
	size_t method;

	if (tokens_choice(&method, tokens, "kind of interpolation", methods) < 0)
		return -1;
	*out = (struct sampling){ .interpolates = method != NONE };
	if (out->interpolates)
		out->method = (enum interpolation)method;
	return 0;
}

static int read_test_type(struct reader *reader)
{
	static const char *const types[] = { [TEST_ABSOLUTE] = "Absolute",
					     [TEST_RELATIVE] = "Relative",
					     [TEST_RELATIVE_AND_ABSOLUTE] = "RelativeAndAbsolute",
					     [TEST_MIXED] = "Mixed",
					     [TEST_AREA] = "Area",
					     NULL };
	struct tokens *tokens = reader->tokens;
	size_t type;

	if (tokens_choice(&type, tokens, "test type", types) < 0)
		return -1;
	reader->criterion.type = (enum test_type)type;
	if (type != TEST_AREA)
		return 0;
	if (tokens_expect(tokens, "interpolation") < 0 ||
	    read_method(&reader->area_sampling, tokens) < 0 || tokens_expect(tokens, "using") < 0)
		return -1;
	return read_column(&reader->area_sampling.abscissa, tokens);
}

static int read_interpolation(struct reader *reader)
{
	if (read_method(&reader->sampling, reader->tokens) < 0)
		return -1;
	if (!tokens_accept(reader->tokens, "using"))
		return 0;
	if (read_column(&reader->sampling.abscissa, reader->tokens) < 0)
		return -1;
	reader->sampling.allows_fewer_results = tokens_accept(reader->tokens, "AllowLessResults");
	return 0;
}

/* "file": column} */
static int read_side(struct column_comparison *comparison, int side, struct tokens *tokens)
{
	if (tokens_string(&comparison->files[side], tokens) < 0 || tokens_expect(tokens, ":") < 0 ||
	    read_column(&comparison->columns[side], tokens) < 0)
		return -1;
	return tokens_expect(tokens, "}");
}

/* After the first brace of {{...}, {...}} or of {...} {...}. */
static int read_pair(struct column_comparison *comparison, struct tokens *tokens)
{
	const bool is_nested = tokens_accept(tokens, "{");

	if (read_side(comparison, RESULTS, tokens) < 0 ||
	    (is_nested && tokens_expect(tokens, ",") < 0) || tokens_expect(tokens, "{") < 0 ||
	    read_side(comparison, REFERENCE, tokens) < 0)
		return -1;
	return is_nested ? tokens_expect(tokens, "}") : 0;
}

static int read_test(struct reader *reader)
{
	struct tokens *tokens = reader->tokens;
	struct column_comparisons *all = &reader->script->comparisons;
	struct column_comparison comparison = {
		.at = reader->at,
		.criterion = reader->criterion,
		.sampling = reader->criterion.type == TEST_AREA ? reader->area_sampling :
								  reader->sampling,
	};

	if (tokens_accept(tokens, "{")) {
		if (read_pair(&comparison, tokens) < 0)
			return -1;
		VEC_PUSH(tokens->arena, all, comparison);
		return 0;
	}
	if (tokens_string(&comparison.files[RESULTS], tokens) < 0 ||
	    tokens_string(&comparison.files[REFERENCE], tokens) < 0)
		return -1;
	do {
		if (!tokens_at(tokens, ";") &&
		    read_column(&comparison.columns[RESULTS], tokens) < 0)
			return -1;
		comparison.columns[REFERENCE] = comparison.columns[RESULTS];
		VEC_PUSH(tokens->arena, all, comparison);
	} while (tokens->next->kind == TOKEN_STRING || tokens->next->kind == TOKEN_NUMBER);
	return 0;
}

static const struct statement {
	const char *keyword;
	int (*read)(struct reader *reader);
} statements[] = {
	{ "@CleanDirectories", read_folders_to_clean },
	{ "@CleanFiles", read_files_to_clean },
	{ "@Command", read_command },
	{ "@Environment", read_environment },
	{ "@Interpolation", read_interpolation },
	{ "@Precision", read_precision },
	{ "@Requires", read_requirements },
	{ "@Test", read_test },
	{ "@TestType", read_test_type },
};

static int read_statement(struct reader *reader)
{
	struct tokens *tokens = reader->tokens;
	struct suggestion suggestion = { .typed = tokens->next->text };

	reader->at = tokens->next->at;
	for (size_t i = 0; i < ARRAY_LEN(statements); i++)
		if (tokens_accept(tokens, statements[i].keyword))
			return statements[i].read(reader) < 0 ? -1 : tokens_expect(tokens, ";");
	if (tokens->next->kind != TOKEN_WORD)
		return tokens_refuse(tokens, "a keyword");
	for (size_t i = 0; i < ARRAY_LEN(statements); i++)
		suggestion_offer(&suggestion, statements[i].keyword);
	return error_set(tokens->err, reader->at, "unknown keyword '%s'%s", suggestion.typed,
			 suggestion_text(tokens->arena, &suggestion));
}

int script_parse(struct script *out, struct tokens *tokens)
{
	struct reader reader = { tokens, out,
				 .criterion = { TEST_ABSOLUTE, INITIAL_PRECISION, 0 } };

	*out = (struct script){ 0 };
	while (tokens->next->kind != TOKEN_END)
		if (read_statement(&reader) < 0)
			return -1;
	return 0;
}
