/* parser.h: precedence climbing, which every grammar of this folder shares.
 *
 * A grammar gives its operators and reads its own operands.  Functions that give a tree give NULL
 * after setting the error. */
#ifndef EXPR_PARSER_H
#define EXPR_PARSER_H

#include "expr/node.h"

enum { EXPR_MAX_NESTING = 200, EXPR_MAX_CHAIN = 5000 };

struct parser;

/* Of two spellings that start alike, the longer comes first.  OP_CHOOSE goes on to a ':'. */
struct operator_row {
	const char *spelling;
	enum operation operation;
	enum { PREFIX, LEFT_TO_RIGHT, RIGHT_TO_LEFT, UNCHAINED } form;
	int precedence; /* from 1; the highest binds first */
};

struct grammar {
	const struct operator_row *operators; /* ends in an empty row */
	size_t (*word_len)(const char *text); /* an operator that is a word must be a whole one */
	const struct expr *(*read_operand)(struct parser *parser);
	bool must_be_finite;
};

struct parser {
	const struct grammar *grammar;
	const char *text;
	struct location at;
	const void *context; /* the grammar's own */
	struct arena *arena;
	struct error *err;

	const char *next, *end;
	unsigned nesting;
};

/* Read all of `text`. */
int parser_read_all(const struct expr **out, struct parser *parser);

/* Word an error about the place `next`, and give NULL. */
const struct expr *parser_fail(struct parser *parser, const char *format, ...) PRINTF_LIKE(2, 3);

/* Pass blanks, then `mark` if it is there. */
bool parser_accept(struct parser *parser, char mark);

const struct expr *parser_make(struct parser *parser, struct expr node);

/* For read_operand(). */
size_t parser_identifier_len(const char *text);
const struct expr *parser_read_parenthesised(struct parser *parser);
const struct expr *parser_read_number(struct parser *parser);
bool parser_read_quoted(struct parser *parser, struct slice *content);
bool parser_is_at_call(const struct parser *parser);

/* Read a call of the function whose name is next.  `known` ends in NULL. */
const struct expr *parser_read_call(struct parser *parser, const char *const *known);

#endif
