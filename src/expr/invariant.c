#include "expr/invariant.h"

#include "base/suggest.h"
#include "expr/parser.h"

static const char *const functions[] = {
	"abs", "sqrt", "exp", "log", "log10", "min", "max", "isfinite", NULL,
};

static const struct operator_row operators[] = {
	{ "or", OP_OR, LEFT_TO_RIGHT, 1 },
	{ "and", OP_AND, LEFT_TO_RIGHT, 2 },
	{ "not", OP_NOT, PREFIX, 3 },
	{ "<=", OP_LESS_OR_EQUAL, UNCHAINED, 4 },
	{ "<", OP_LESS, UNCHAINED, 4 },
	{ ">=", OP_GREATER_OR_EQUAL, UNCHAINED, 4 },
	{ ">", OP_GREATER, UNCHAINED, 4 },
	{ "==", OP_EQUAL, UNCHAINED, 4 },
	{ "!=", OP_UNEQUAL, UNCHAINED, 4 },
	{ "+", OP_ADD, LEFT_TO_RIGHT, 5 },
	{ "-", OP_SUBTRACT, LEFT_TO_RIGHT, 5 },
	{ "*", OP_MULTIPLY, LEFT_TO_RIGHT, 6 },
	{ "/", OP_DIVIDE, LEFT_TO_RIGHT, 6 },
	{ "-", OP_NEGATE, PREFIX, 7 },
	{ "+", OP_IDENTITY, PREFIX, 7 },
	{ "^", OP_POWER, RIGHT_TO_LEFT, 8 },
	{ 0 },
};

static const struct expr *read_text(struct parser *parser)
{
	struct slice text;

	if (!parser_read_quoted(parser, &text))
		return NULL;
	return parser_make(parser, (struct expr){ OP_CONSTANT, .constant.text = arena_string(
								       parser->arena, text) });
}

static const struct expr *read_name(struct parser *parser)
{
	const struct strings *names = parser->context;
	const struct slice name = { parser->next, parser_identifier_len(parser->next) };
	struct suggestion suggestion = { 0 };

	for (size_t i = 0; i < names->len; i++) {
		if (slice_is(name, names->items[i])) {
			parser->next += name.len;
			return parser_make(parser, (struct expr){ OP_SLOT, .slot = i });
		}
	}
	suggestion.typed = arena_string(parser->arena, name);
	for (size_t i = 0; i < names->len; i++)
		suggestion_offer(&suggestion, names->items[i]);
	parser_fail(parser, "unknown name '%s'", suggestion.typed);
	error_format(parser->err, NOWHERE, 0, "%s%s", parser->err->message,
		     suggestion_text(parser->arena, &suggestion));
	return NULL;
}

static const struct expr *read_operand(struct parser *parser)
{
	if (*parser->next == '"' || *parser->next == '\'')
		return read_text(parser);
	if (parser_identifier_len(parser->next) == 0)
		return parser_read_number(parser);
	return parser_is_at_call(parser) ? parser_read_call(parser, functions) : read_name(parser);
}

int invariant_parse(const struct expr **out, const char *text, const struct strings *names,
		    struct location at, struct arena *arena, struct error *err)
{
	static const struct grammar grammar = { operators, parser_identifier_len, read_operand,
						false };

	return parser_read_all(
		out, &(struct parser){ &grammar, text, at, names, .arena = arena, .err = err });
}
