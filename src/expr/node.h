/* node.h: what an expression tree is made of.  Only for this folder. */
#ifndef EXPR_NODE_H
#define EXPR_NODE_H

#include "expr/expr.h"

enum operation {
	OP_CONSTANT,
	OP_SLOT,
	OP_CALL,
	OP_NEGATE,
	OP_IDENTITY,
	OP_ADD,
	OP_SUBTRACT,
	OP_MULTIPLY,
	OP_DIVIDE,
	OP_POWER,
	OP_CHOOSE,

	/* From here on, they are conditions. */
	OP_LESS,
	OP_LESS_OR_EQUAL,
	OP_GREATER,
	OP_GREATER_OR_EQUAL,
	OP_EQUAL,
	OP_UNEQUAL,
	OP_NOT,
	OP_AND,
	OP_OR,
	OP_CONTAINS, /* whether the text in `slot` holds `constant`, in any letter case */
};

/* Exactly one of the two pointers is set. */
struct function {
	const char *name;
	double (*of_one)(double);
	double (*of_two)(double, double);
	bool is_condition;
};

struct expr {
	enum operation operation;
	const struct expr *operands[3];
	struct expr_value constant;
	size_t slot;
	const struct function *function;
	bool must_be_finite; /* when its operands are */
	unsigned height;
};

/* The function of that name, or NULL. */
const struct function *expr_function_named(struct slice name);

#endif
