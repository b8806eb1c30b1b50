#include "expr/parser.h"

#include <ctype.h>
#include <math.h>

#include "number/decimal.h"

static const struct expr *read_above(struct parser *parser, int precedence);

const struct expr *parser_fail(struct parser *parser, const char *format, ...)
{
	enum { SHOWN = 200 };
	va_list args;

	va_start(args, format);
	const char *cause = arena_vprintf(parser->arena, format, args);

	va_end(args);
	error_format(parser->err, parser->at, 0, "%s at character %td of '%.*s%s'", cause,
		     parser->next - parser->text + 1, SHOWN, parser->text,
		     parser->end - parser->text > SHOWN ? "..." : "");
	return NULL;
}

static void skip_blanks(struct parser *parser)
{
	while (isspace((unsigned char)*parser->next))
		parser->next++;
}

bool parser_accept(struct parser *parser, char mark)
{
	skip_blanks(parser);
	if (*parser->next != mark)
		return false;
	parser->next++;
	return true;
}

size_t parser_identifier_len(const char *text)
{
	size_t len = 0;

	if (isdigit((unsigned char)*text))
		return 0;
	while (isalnum((unsigned char)text[len]) || text[len] == '_' ||
	       (unsigned char)text[len] >= 0x80)
		len++;
	return len;
}

const struct expr *parser_make(struct parser *parser, struct expr node)
{
	struct expr *made = ARENA_NEW(parser->arena, struct expr);

	for (size_t i = 0; i < ARRAY_LEN(node.operands) && node.operands[i]; i++)
		node.height = MAX(node.height, node.operands[i]->height + 1);
	if (node.height > EXPR_MAX_CHAIN)
		return parser_fail(parser, "more than %d operators in a row", EXPR_MAX_CHAIN);
	node.must_be_finite = parser->grammar->must_be_finite;
	*made = node;
	return made;
}

static const struct operator_row *peek_operator(struct parser *parser, bool is_prefix)
{
	skip_blanks(parser);
	for (const struct operator_row *row = parser->grammar->operators; row->spelling; row++) {
		const size_t len = strlen(row->spelling);

		if ((row->form == PREFIX) == is_prefix &&
		    strncmp(parser->next, row->spelling, len) == 0 &&
		    (!isalpha((unsigned char)*row->spelling) ||
		     parser->grammar->word_len(parser->next) == len))
			return row;
	}
	return NULL;
}

const struct expr *parser_read_parenthesised(struct parser *parser)
{
	if (!parser_accept(parser, '('))
		return parser_fail(parser, "expected '('");
	const struct expr *inner = read_above(parser, 0);

	if (inner && !parser_accept(parser, ')'))
		return parser_fail(parser, "expected ')'");
	return inner;
}

static const struct expr *read_unary(struct parser *parser, int precedence)
{
	const struct operator_row *prefix = peek_operator(parser, true);

	if (prefix) {
		parser->next += strlen(prefix->spelling);
		const struct expr *operand =
			read_above(parser, MAX(prefix->precedence, precedence));

		return operand ? parser_make(parser, (struct expr){ prefix->operation,
								    .operands = { operand } }) :
				 NULL;
	}
	if (*parser->next == '(')
		return parser_read_parenthesised(parser);
	if (!*parser->next || *parser->next == ')' || peek_operator(parser, false))
		return parser_fail(parser, "an operand is missing");
	return parser->grammar->read_operand(parser);
}

static const struct expr *read_infix(struct parser *parser, const struct expr *left,
				     const struct operator_row *infix)
{
	struct expr node = { infix->operation, .operands = { left } };
	const struct expr **last = &node.operands[1];

	parser->next += strlen(infix->spelling);
	if (infix->operation == OP_CHOOSE) {
		*last = read_above(parser, 0);
		if (!*last++)
			return NULL;
		if (!parser_accept(parser, ':'))
			return parser_fail(parser, "expected ':'");
	}
	*last = read_above(parser, infix->precedence - (infix->form == RIGHT_TO_LEFT));
	if (!*last)
		return NULL;
	const struct operator_row *following = peek_operator(parser, false);

	if (infix->form == UNCHAINED && following && following->form == UNCHAINED)
		return parser_fail(parser, "comparisons cannot be chained");
	return parser_make(parser, node);
}

/* Read an expression whose operators all bind more tightly than `precedence`. */
static const struct expr *read_above(struct parser *parser, int precedence)
{
	if (parser->nesting++ > EXPR_MAX_NESTING)
		return parser_fail(parser, "more than %d levels of nesting", EXPR_MAX_NESTING);
	const struct expr *left = read_unary(parser, precedence);

	while (left) {
		const struct operator_row *infix = peek_operator(parser, false);

		if (!infix || infix->precedence <= precedence)
			break;
		left = read_infix(parser, left, infix);
	}
	parser->nesting--;
	return left;
}

int parser_read_all(const struct expr **out, struct parser *parser)
{
	parser->next = parser->text;
	parser->end = parser->text + strlen(parser->text);
	const struct expr *whole = read_above(parser, 0);

	if (whole && *parser->next)
		whole = parser_fail(parser, "%s",
				    *parser->next == ')' ? "unmatched ')'" :
							   "expected an operator");
	if (!whole)
		return -1;
	*out = whole;
	return 0;
}

const struct expr *parser_read_number(struct parser *parser)
{
	struct decimal number;

	if (decimal_read(&number, slice_between(parser->next, parser->end)) == 0)
		return parser_fail(parser, "expected an operand");
	const double value = decimal_to_double(&number);

	if (isinf(value))
		return parser_fail(parser, "too large a number");
	parser->next += number.text.len;
	return parser_make(parser, (struct expr){ OP_CONSTANT, .constant.number = value });
}

bool parser_read_quoted(struct parser *parser, struct slice *content)
{
	const char *close = strchr(parser->next + 1, *parser->next);

	if (!close) {
		parser_fail(parser, "unclosed quote");
		return false;
	}
	*content = slice_between(parser->next + 1, close);
	parser->next = close + 1;
	return true;
}

static const struct expr *read_arguments(struct parser *parser, const struct function *function)
{
	struct expr call = { OP_CALL, .function = function };

	call.operands[0] = read_above(parser, 0);
	if (!call.operands[0])
		return NULL;
	if (function->of_two) {
		if (!parser_accept(parser, ','))
			return parser_fail(parser, "%s() takes two arguments", function->name);
		call.operands[1] = read_above(parser, 0);
		if (!call.operands[1])
			return NULL;
	}
	if (!parser_accept(parser, ')'))
		return parser_fail(parser, "expected the ')' of %s()", function->name);
	return parser_make(parser, call);
}

bool parser_is_at_call(const struct parser *parser)
{
	struct parser ahead = *parser;

	ahead.next += parser_identifier_len(ahead.next);
	return parser_accept(&ahead, '(');
}

const struct expr *parser_read_call(struct parser *parser, const char *const *known)
{
	const struct slice name = { parser->next, parser_identifier_len(parser->next) };

	if (!slice_is_among(name, known))
		return parser_fail(parser, "unknown function '%.*s'", SLICE_ARG(name));
	parser->next += name.len;
	parser_accept(parser, '(');
	return read_arguments(parser, expr_function_named(name));
}
