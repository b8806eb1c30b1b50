#include "expr/selection.h"

#include "expr/parser.h"

static size_t word_len(const char *text)
{
	return strcspn(text, "() \t\n\v\f\r");
}

static const struct expr *read_word(struct parser *parser)
{
	struct slice word = { parser->next, word_len(parser->next) };

	if (*parser->next != '"' && *parser->next != '\'')
		parser->next += word.len;
	else if (!parser_read_quoted(parser, &word))
		return NULL;
	return parser_make(parser, (struct expr){ OP_CONTAINS, .constant.text = arena_string(
								       parser->arena, word) });
}

static const struct operator_row operators[] = {
	{ "or", OP_OR, LEFT_TO_RIGHT, 1 },
	{ "and", OP_AND, LEFT_TO_RIGHT, 2 },
	{ "not", OP_NOT, PREFIX, 3 },
	{ 0 },
};

int selection_parse(const struct expr **out, const char *text, struct arena *arena,
		    struct error *err)
{
	static const struct grammar grammar = { operators, word_len, read_word, false };

	return parser_read_all(out, &(struct parser){ &grammar, text, .arena = arena, .err = err });
}

bool selection_matches(const struct expr *selection, const char *id)
{
	struct error unused; /* nothing in this grammar can fail */
	bool holds;

	return expr_test(&holds, selection, &(struct expr_value){ .text = id }, &unused) == 0 &&
	       holds;
}
