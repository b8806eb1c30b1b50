#include "expr/formula.h"

#include <ctype.h>
#include <stdlib.h>

#include "expr/parser.h"

static const char *const functions[] = {
	"abs",	"sqrt",	 "cbrt", "exp",	  "exp2",   "expm1",  "ln",    "log",	"log10",
	"log2", "log1p", "erf",	 "erfc",  "tgamma", "lgamma", "sin",   "cos",	"tan",
	"asin", "acos",	 "atan", "sinh",  "cosh",   "tanh",   "asinh", "acosh", "atanh",
	"H",	"min",	 "max",	 "hypot", "atan2",  NULL,
};

static const struct operator_row operators[] = {
	{ "?", OP_CHOOSE, RIGHT_TO_LEFT, 1 },
	{ "||", OP_OR, LEFT_TO_RIGHT, 2 },
	{ "&&", OP_AND, LEFT_TO_RIGHT, 3 },
	{ "!", OP_NOT, PREFIX, 4 },
	{ "<=", OP_LESS_OR_EQUAL, UNCHAINED, 5 },
	{ "<", OP_LESS, UNCHAINED, 5 },
	{ ">=", OP_GREATER_OR_EQUAL, UNCHAINED, 5 },
	{ ">", OP_GREATER, UNCHAINED, 5 },
	{ "==", OP_EQUAL, UNCHAINED, 5 },
	{ "+", OP_ADD, LEFT_TO_RIGHT, 6 },
	{ "-", OP_SUBTRACT, LEFT_TO_RIGHT, 6 },
	{ "**", OP_POWER, LEFT_TO_RIGHT, 9 },
	{ "*", OP_MULTIPLY, LEFT_TO_RIGHT, 7 },
	{ "/", OP_DIVIDE, LEFT_TO_RIGHT, 7 },
	{ "-", OP_NEGATE, PREFIX, 8 },
	{ "+", OP_IDENTITY, PREFIX, 8 },
	{ 0 },
};

static const struct expr *read_column(struct parser *parser)
{
	char *end = NULL;
	const long column =
		isdigit((unsigned char)parser->next[1]) ? strtol(parser->next + 1, &end, 10) : 0;

	if (column < 1 || column > FORMULA_MAX_COLUMN)
		return parser_fail(parser, "expected a column from $1 to $%d", FORMULA_MAX_COLUMN);
	parser->next = end;
	return parser_make(parser, (struct expr){ OP_SLOT, .slot = (size_t)column - 1 });
}

/* power<N>(x) */
static const struct expr *read_power(struct parser *parser)
{
	char *end;

	parser->next += parser_identifier_len(parser->next);
	if (!parser_accept(parser, '<'))
		return parser_fail(parser, "expected '<'");
	const struct expr exponent = { OP_CONSTANT,
				       .constant.number = (double)strtol(parser->next, &end, 10) };

	if (end == parser->next)
		return parser_fail(parser, "expected a whole number");
	parser->next = end;
	if (!parser_accept(parser, '>'))
		return parser_fail(parser, "expected '>'");
	const struct expr *base = parser_read_parenthesised(parser);

	if (!base)
		return NULL;
	return parser_make(parser,
			   (struct expr){ OP_POWER, { base, parser_make(parser, exponent) } });
}

static const struct expr *read_operand(struct parser *parser)
{
	const struct slice name = { parser->next, parser_identifier_len(parser->next) };

	if (*parser->next == '$')
		return read_column(parser);
	if (name.len == 0)
		return parser_read_number(parser);
	if (slice_is(name, "power"))
		return read_power(parser);
	if (slice_is(name, "Cste"))
		return parser_fail(parser, "physical constants are not supported");
	if (!parser_is_at_call(parser))
		return parser_fail(parser, "columns are $1, $2 and so on, not '%.*s',",
				   SLICE_ARG(name));
	return parser_read_call(parser, functions);
}

int formula_parse(const struct expr **out, const char *text, struct arena *arena, struct error *err)
{
	static const struct grammar grammar = { operators, parser_identifier_len, read_operand,
						true };

	return parser_read_all(out, &(struct parser){ &grammar, text, .arena = arena, .err = err });
}
