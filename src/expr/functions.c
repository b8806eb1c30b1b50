#include <math.h>

#include "expr/node.h"

static double heaviside(double x)
{
	return isnan(x) ? x : x >= 0;
}

static double finiteness(double x)
{
	return isfinite(x) ? 1 : 0;
}

/* fmin() and fmax() would hide a NaN. */
static double smaller(double a, double b)
{
	return isnan(a) || a < b ? a : b;
}

static double larger(double a, double b)
{
	return isnan(a) || a > b ? a : b;
}

static const struct function functions[] = {
	{ "abs", .of_one = fabs },
	{ "sqrt", .of_one = sqrt },
	{ "cbrt", .of_one = cbrt },
	{ "exp", .of_one = exp },
	{ "exp2", .of_one = exp2 },
	{ "expm1", .of_one = expm1 },
	{ "ln", .of_one = log },
	{ "log", .of_one = log },
	{ "log10", .of_one = log10 },
	{ "log2", .of_one = log2 },
	{ "log1p", .of_one = log1p },
	{ "erf", .of_one = erf },
	{ "erfc", .of_one = erfc },
	{ "tgamma", .of_one = tgamma },
	{ "lgamma", .of_one = lgamma },
	{ "sin", .of_one = sin },
	{ "cos", .of_one = cos },
	{ "tan", .of_one = tan },
	{ "asin", .of_one = asin },
	{ "acos", .of_one = acos },
	{ "atan", .of_one = atan },
	{ "sinh", .of_one = sinh },
	{ "cosh", .of_one = cosh },
	{ "tanh", .of_one = tanh },
	{ "asinh", .of_one = asinh },
	{ "acosh", .of_one = acosh },
	{ "atanh", .of_one = atanh },
	{ "H", .of_one = heaviside },
	{ "isfinite", .of_one = finiteness, .is_condition = true },
	{ "min", .of_two = smaller },
	{ "max", .of_two = larger },
	{ "hypot", .of_two = hypot },
	{ "atan2", .of_two = atan2 },
};

const struct function *expr_function_named(struct slice name)
{
	for (size_t i = 0; i < ARRAY_LEN(functions); i++)
		if (slice_is(name, functions[i].name))
			return &functions[i];
	return NULL;
}
