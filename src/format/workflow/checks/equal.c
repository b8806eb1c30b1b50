#include "format/workflow/checks/equal.h"

#include <math.h>

#include "format/workflow/checks/take.h"

static const char *number_text(double number, struct arena *arena)
{
	return value_text(arena, (struct expr_value){ .number = number });
}

static bool is_finite_number(struct expr_value value)
{
	return !value.text && isfinite(value.number);
}

int values_compare(struct difference *out, struct expr_value wanted, struct expr_value actual,
		   const struct value_tolerance *tolerance, struct trial *trial, struct error *err)
{
	struct arena *arena = trial->arena;
	struct compare_spec spec = { 0 };
	const struct comparison request = {
		&spec,
		{ "the wanted value", slice_of(value_text(arena, wanted)) },
		{ "the value", slice_of(value_text(arena, actual)) },
		.measure_tolerance = trial->run->measures_tolerance,
	};

	/* A lone number is a JSON document.  All else is compared as text, exactly. */
	if (is_finite_number(wanted) && is_finite_number(actual))
		spec = (struct compare_spec){ .format = "json",
					      .formula = tolerance->formula,
					      .relative.text =
						      number_text(tolerance->relative, arena),
					      .absolute.text =
						      number_text(tolerance->absolute, arena) };
	if (compare(out, trial->comparer, &request, arena, err) < 0)
		return -1;
	out->same &= actual.text || !isnan(actual.number);
	return 0;
}
