#include "format/check/script.h"

#include "base/suggest.h"
#include "base/utf8.h"
#include "expr/formula.h"
#include "process/words.h"

#define INITIAL_PRECISION 1e-8

struct reader {
	struct tokens *tokens;
	struct script *script;
	struct location at; /* of the statement */

	/* What a @Test captures. */
	struct criterion criterion;
	struct sampling sampling, area_sampling;

	struct strings first_keywords; /* of the statements above the first @Test */
	struct {
		VEC_OF(const struct token *);
	} idle_settings; /* the statements since the last @Test that changed what it captures */
	struct location unused_second_precision; /* no `file` if there is none */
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

static bool is_expected_in_output(const struct check_command *command, const char *word)
{
	for (size_t i = 0; i < command->output.lines.len; i++)
		if (strstr(command->output.lines.items[i], word))
			return true;
	return false;
}

/* Nothing can be quoted here, so only what is plainly meant for a shell is refused. */
static int refuse_operators(const struct check_command *command, struct tokens *tokens)
{
	const struct strings words = strings_split(tokens->arena, command->text, COMMAND_BLANKS);

	for (size_t i = 0; i < words.len; i++) {
		const struct slice word = slice_of(words.items[i]);
		const bool redirects =
			(word.ptr[0] == '>' && word.ptr[1] != '=') || slice_starts_with(word, "2>");
		const bool ends_command = slice_ends_with(word, ";") && i + 1 < words.len &&
					  !strings_contain(&words, "-exec");

		if ((redirects || ends_command || word_is_shell_operator(word.ptr)) &&
		    !is_expected_in_output(command, word.ptr))
			return error_set(
				tokens->err, command->at,
				"no shell sees this command, so '%s' would be one of its arguments; write a @Command for each program, or put them in a script",
				word.ptr);
	}
	return 0;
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
	if ((tokens_at(tokens, "{") && command_options_parse(&command, tokens) < 0) ||
	    refuse_operators(&command, tokens) < 0)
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
	if (reader->tokens->next->number > 0)
		reader->unused_second_precision = reader->at;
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
	struct tokens *tokens = reader->tokens;
	size_t type;

	if (tokens_choice(&type, tokens, "test type", test_type_names) < 0)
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

	reader->idle_settings.len = 0;
	if (reader->criterion.type == TEST_RELATIVE_AND_ABSOLUTE ||
	    reader->criterion.type == TEST_MIXED)
		reader->unused_second_precision = NOWHERE;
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

static bool is_same_sampling(const struct sampling *a, const struct sampling *b)
{
	return a->interpolates == b->interpolates && a->method == b->method &&
	       a->allows_fewer_results == b->allows_fewer_results &&
	       a->abscissa.number == b->abscissa.number && a->abscissa.text == b->abscissa.text;
}

static bool captures_the_same(const struct reader *a, const struct reader *b)
{
	return a->criterion.type == b->criterion.type &&
	       a->criterion.precision == b->criterion.precision &&
	       a->criterion.second_precision == b->criterion.second_precision &&
	       is_same_sampling(&a->sampling, &b->sampling);
}

/* Where a @Test has only the default, a setting below was most likely meant for it. */
static int name_idle_settings(const struct reader *reader)
{
	struct arena *arena = reader->tokens->arena;

	for (size_t i = 0; i < reader->idle_settings.len; i++) {
		const struct token *keyword = reader->idle_settings.items[i];
		const char *text = arena_printf(
			arena,
			"%s applies to nothing, since no @Test follows; put it above the @Test that it is for",
			keyword->text);

		if (!strings_contain(&reader->first_keywords, keyword->text))
			return error_set(reader->tokens->err, keyword->at, "%s", text);
		VEC_PUSH(arena, &reader->script->warnings,
			 (struct script_warning){ keyword->at, text });
	}
	if (reader->unused_second_precision.file)
		VEC_PUSH(
			arena, &reader->script->warnings,
			(struct script_warning){
				reader->unused_second_precision,
				"the second precision applies to nothing: only RelativeAndAbsolute and Mixed use it" });
	return 0;
}

int script_parse(struct script *out, struct tokens *tokens)
{
	struct reader reader = { tokens, out,
				 .criterion = { TEST_ABSOLUTE, INITIAL_PRECISION, 0 } };

	*out = (struct script){ 0 };
	while (tokens->next->kind != TOKEN_END) {
		const struct reader before = reader;
		const struct token *keyword = tokens->next;

		if (read_statement(&reader) < 0)
			return -1;
		if (out->comparisons.len == 0)
			strings_add(tokens->arena, &reader.first_keywords, keyword->text);
		else if (!captures_the_same(&before, &reader))
			VEC_PUSH(tokens->arena, &reader.idle_settings, keyword);
	}
	return out->comparisons.len > 0 ? name_idle_settings(&reader) : 0;
}
