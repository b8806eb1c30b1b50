/* Numbers, tolerances, units and expressions.  Parts: three texts, each read as all of these. */
#include "fuzz.h"

#include <math.h>
#include <stdlib.h>

#include "expr/formula.h"
#include "expr/invariant.h"
#include "expr/selection.h"
#include "number/exact.h"
#include "number/scan.h"
#include "table/units.h"

static void check_against_strtod(const struct decimal *number, struct arena *arena)
{
	char *text = arena_string(arena, number->text), *fortran = strpbrk(text, "dD");
	const double value = decimal_to_double(number), estimate = decimal_estimate(number);

	if (number->kind != DECIMAL_FINITE || !strpbrk(text, "eEdD") != !number->has_exponent)
		return;
	if (fortran)
		*fortran = 'e';
	REQUIRE(value == strtod(text, NULL));
	REQUIRE(isnan(estimate) || fabs(estimate - value) <= ldexp(fabs(value), -49));
}

static void check_scanning(struct slice text, struct arena *arena)
{
	struct number_scanner scanner = number_scanner_for(text);
	struct decimal number;

	for (const char *done = text.ptr; scan_number(&scanner, &number);) {
		REQUIRE(number.text.ptr >= done && number.text.len > 0);
		done = slice_end(number.text);
		REQUIRE(done <= slice_end(text));
		check_against_strtod(&number, arena);
	}
}

/* The test in doubles, where the margin is clear, agrees with exact arithmetic. */
static void check_tolerance(const struct slice texts[3])
{
	const struct decimal one = decimal_power_of_ten(0);
	struct tolerance absolute = { 0 }, relative = { 0 };
	struct decimal a, b;
	struct error err;

	if (!decimal_read(&a, texts[0]) || !decimal_read(&b, texts[1]) ||
	    bound_parse(&absolute.absolute, texts[2], "tolerance", NOWHERE, &err) < 0)
		return;
	const struct decimal *bound = &absolute.absolute.written;

	relative.relative = absolute.absolute;
	REQUIRE(tolerance_admits_decimals(&relative, &a, &a, NULL));
	/* With that many digits, numbers also pass if they round to one double. */
	if (a.kind != DECIMAL_FINITE || b.kind != DECIMAL_FINITE || bound->kind != DECIMAL_FINITE ||
	    (a.has_point && a.body.len - a.decimals > 18))
		return;
	REQUIRE(tolerance_admits_decimals(&absolute, &a, &b, NULL) ==
		exactly_within(&a, &b, bound, &one));
	REQUIRE(tolerance_admits_decimals(&relative, &a, &b, NULL) ==
		exactly_within(&a, &b, bound, &a));
}

static void check_units(const char *a, const char *b, struct slice value)
{
	struct conversion there, back;
	double number;

	REQUIRE(units_equal(a, a));
	REQUIRE(units_equal(a, b) == units_equal(b, a));
	const bool converts = unit_conversion(&there, a, b);

	REQUIRE(converts == unit_conversion(&back, b, a));
	if (converts && parse_double(&number, value))
		unit_convert(back, unit_convert(there, number));
}

static void evaluate(const struct expr *expr, struct arena *arena)
{
	static const struct expr_value slots[] = { { NULL, 2.5 }, { NULL, NAN }, { "text" } };
	const struct expr_slots used = expr_slots_used(expr, arena);
	struct expr_value value;
	struct error err;

	for (size_t i = 0; i < used.len; i++)
		if (used.items[i] >= ARRAY_LEN(slots))
			return;
	if (expr_evaluate(&value, expr, slots, &err) == 0 && expr_is_condition(expr))
		REQUIRE(value.number == 0 || value.number == 1);
}

static void check_expressions(const char *text, const char *id, struct arena *arena)
{
	const struct strings names = strings_split(arena, "x y z", " ");
	const struct expr *expr, *opposite;
	struct error err;

	if (formula_parse(&expr, text, arena, &err) == 0)
		evaluate(expr, arena);
	if (invariant_parse(&expr, text, &names, NOWHERE, arena, &err) == 0)
		evaluate(expr, arena);
	if (selection_parse(&expr, text, arena, &err) == 0 &&
	    selection_parse(&opposite, arena_printf(arena, "not (%s)", text), arena, &err) == 0)
		REQUIRE(selection_matches(expr, id) != selection_matches(opposite, id));
}

void fuzz(struct slice input, struct arena *arena)
{
	struct slice texts[3];

	for (size_t i = 0; i < ARRAY_LEN(texts); i++)
		texts[i] = next_part(&input, arena);
	const char *first = arena_string(arena, texts[0]), *second = arena_string(arena, texts[1]);

	check_scanning(texts[0], arena);
	check_tolerance(texts);
	check_units(first, second, texts[2]);
	check_expressions(first, second, arena);
}
