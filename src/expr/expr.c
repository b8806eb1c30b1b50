#include "expr/expr.h"

#include <math.h>

#include "base/map.h"
#include "expr/node.h"

static int number_of(double *out, const struct expr *expr, const struct expr_value *slots,
		     struct error *err)
{
	struct expr_value value;

	if (expr_evaluate(&value, expr, slots, err) < 0)
		return -1;
	if (value.text)
		return error_set(err, NOWHERE, "the text '%s' is used as a number", value.text);
	*out = value.number;
	return 0;
}

int expr_test(bool *out, const struct expr *expr, const struct expr_value *slots, struct error *err)
{
	double number;

	if (number_of(&number, expr, slots, err) < 0)
		return -1;
	if (isnan(number))
		return error_set(err, NOWHERE, "a NaN is used as a condition");
	*out = number != 0;
	return 0;
}

static double apply(const struct expr *expr, double a, double b)
{
	switch (expr->operation) {
	case OP_CALL:
		return expr->function->of_one ? expr->function->of_one(a) :
						expr->function->of_two(a, b);
	case OP_NEGATE:
		return -a;
	case OP_ADD:
		return a + b;
	case OP_SUBTRACT:
		return a - b;
	case OP_MULTIPLY:
		return a * b;
	case OP_DIVIDE:
		return a / b;
	case OP_POWER:
		return pow(a, b);
	default:
		return a;
	}
}

static int refuse_result(const struct expr *expr, double a, double b, struct error *err)
{
	if (expr->operation == OP_DIVIDE && b == 0)
		return error_set(err, NOWHERE, "division by zero");
	if (expr->operation == OP_POWER)
		return error_set(err, NOWHERE, "%g to the power %g has no finite value", a, b);
	if (expr->operation == OP_CALL && expr->function->of_one)
		return error_set(err, NOWHERE, "%s(%g) has no finite value", expr->function->name,
				 a);
	return error_set(err, NOWHERE, "overflow with the operands %g and %g", a, b);
}

static int calculate(double *out, const struct expr *expr, const struct expr_value *slots,
		     struct error *err)
{
	double a;
	double b = 0;

	if (number_of(&a, expr->operands[0], slots, err) < 0 ||
	    (expr->operands[1] && number_of(&b, expr->operands[1], slots, err) < 0))
		return -1;
	*out = apply(expr, a, b);
	if (!isfinite(*out) && expr->must_be_finite && isfinite(a) && isfinite(b))
		return refuse_result(expr, a, b, err);
	return 0;
}

/* Below, at or above zero, as the first operand is to the second. */
static int order_operands(int *out, const struct expr *expr, const struct expr_value *slots,
			  struct error *err)
{
	struct expr_value a;
	struct expr_value b;

	if (expr_evaluate(&a, expr->operands[0], slots, err) < 0 ||
	    expr_evaluate(&b, expr->operands[1], slots, err) < 0)
		return -1;
	if (a.text && b.text)
		*out = strcmp(a.text, b.text);
	else if (a.text || b.text)
		return error_set(err, NOWHERE, "the text '%s' is compared with a number",
				 a.text ? a.text : b.text);
	else if (isnan(a.number) || isnan(b.number))
		return error_set(err, NOWHERE, "a NaN is compared");
	else
		*out = (a.number > b.number) - (a.number < b.number);
	return 0;
}

static bool order_satisfies(int order, enum operation comparison)
{
	if (order == 0)
		return comparison == OP_EQUAL || comparison == OP_LESS_OR_EQUAL ||
		       comparison == OP_GREATER_OR_EQUAL;
	if (order < 0)
		return comparison == OP_UNEQUAL || comparison == OP_LESS ||
		       comparison == OP_LESS_OR_EQUAL;
	return comparison == OP_UNEQUAL || comparison == OP_GREATER ||
	       comparison == OP_GREATER_OR_EQUAL;
}

static int decide(bool *out, const struct expr *expr, const struct expr_value *slots,
		  struct error *err)
{
	int order;

	switch (expr->operation) {
	case OP_CONTAINS:
		*out = strcasestr(slots[expr->slot].text, expr->constant.text) != NULL;
		return 0;
	case OP_NOT:
		if (expr_test(out, expr->operands[0], slots, err) < 0)
			return -1;
		*out = !*out;
		return 0;
	case OP_AND:
	case OP_OR:
		if (expr_test(out, expr->operands[0], slots, err) < 0)
			return -1;
		if (*out == (expr->operation == OP_OR))
			return 0;
		return expr_test(out, expr->operands[1], slots, err);
	default:
		if (order_operands(&order, expr, slots, err) < 0)
			return -1;
		*out = order_satisfies(order, expr->operation);
		return 0;
	}
}

int expr_evaluate(struct expr_value *out, const struct expr *expr, const struct expr_value *slots,
		  struct error *err)
{
	bool holds;

	*out = expr->operation == OP_SLOT ? slots[expr->slot] : expr->constant;
	if (expr->operation == OP_CONSTANT || expr->operation == OP_SLOT)
		return 0;
	if (expr->operation < OP_CHOOSE)
		return calculate(&out->number, expr, slots, err);
	if (expr->operation == OP_CHOOSE) {
		if (expr_test(&holds, expr->operands[0], slots, err) < 0)
			return -1;
		return expr_evaluate(out, expr->operands[holds ? 1 : 2], slots, err);
	}
	if (decide(&holds, expr, slots, err) < 0)
		return -1;
	*out = (struct expr_value){ .number = holds };
	return 0;
}

bool expr_is_condition(const struct expr *expr)
{
	return expr->operation > OP_CHOOSE ||
	       (expr->operation == OP_CALL && expr->function->is_condition);
}

static void list_slots(struct expr_slots *list, struct map *seen, const struct expr *expr,
		       struct arena *arena)
{
	const struct slice key = { (const char *)&expr->slot, sizeof(expr->slot) };

	if (expr->operation == OP_SLOT && map_add(arena, seen, key))
		VEC_PUSH(arena, list, expr->slot);
	for (size_t i = 0; i < ARRAY_LEN(expr->operands) && expr->operands[i]; i++)
		list_slots(list, seen, expr->operands[i], arena);
}

struct expr_slots expr_slots_used(const struct expr *expr, struct arena *arena)
{
	struct expr_slots list = { 0 };
	struct map seen = { 0 };

	list_slots(&list, &seen, expr, arena);
	return list;
}
