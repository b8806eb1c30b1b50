#include "compare/text/row_point.h"

#include <float.h>
#include <math.h>

#include "base/hash.h"

/* Far more than coordinates and bounds are rounded by. */
static const double rounding = 0x1p-46;

struct row_reader {
	struct line_reader line;
	uint64_t shape;
};

/* Each number in turn, while the rest of the line goes into the shape. */
static bool next_number(struct row_reader *reader, struct decimal *number)
{
	enum line_step step;

	do {
		struct slice text;

		step = line_reader_next(&reader->line, &text, number);
		text = without_padding(text);
		reader->shape = reader->shape * 3 + step + 1;
		if (text.len > 0)
			reader->shape = hash_more(reader->shape, text);
	} while (step == STEP_FIELD_END);
	return step == STEP_NUMBER;
}

static double shape_coordinate(const struct row_reader *reader)
{
	return (double)(reader->shape & ((UINT64_C(1) << DBL_MANT_DIG) - 1));
}

static double coordinate(const struct decimal *number)
{
	const double estimate = decimal_estimate(number);

	if (!isnan(estimate))
		return estimate;
	return number->kind == DECIMAL_NAN ? INFINITY : decimal_to_double(number);
}

size_t row_point(double out[MAX_DIMENSIONS], const struct line_matcher *matcher, struct slice line)
{
	struct row_reader reader = { line_reader_for(matcher, line), 0 };
	struct decimal number;
	size_t count = 1;

	while (next_number(&reader, &number))
		if (count < MAX_DIMENSIONS)
			out[count++] = coordinate(&number);
	out[0] = shape_coordinate(&reader);
	return count;
}

static struct interval interval_round(const struct decimal *number,
				      const struct tolerance *tolerance)
{
	const double centre = coordinate(number), magnitude = fabs(centre) + DBL_MIN;
	double reach = DBL_MIN;

	if (number->kind != DECIMAL_FINITE || !tolerance)
		return (struct interval){ centre, centre };
	reach += MAX(tolerance->absolute.value, tolerance->relative.value * magnitude);
	if (tolerance->digits.value > 0)
		reach += tolerance->digits.value * power_of_ten(number->last_place);
	reach += (reach + magnitude) * rounding;
	if (!isfinite(reach))
		return (struct interval){ -INFINITY, INFINITY };
	return (struct interval){ centre - reach, centre + reach };
}

size_t row_box(struct interval out[MAX_DIMENSIONS], const struct line_matcher *matcher,
	       const struct coverage *coverage, struct slice line)
{
	struct row_reader reader = { line_reader_for(matcher, line), 0 };
	struct line_tolerances tolerances;
	struct decimal number;
	size_t count = 1;

	line_tolerances_init(&tolerances, matcher, coverage, line);
	while (next_number(&reader, &number))
		if (count < MAX_DIMENSIONS)
			out[count++] = interval_round(&number, tolerance_of(&tolerances, &number));
	out[0] = (struct interval){ shape_coordinate(&reader), shape_coordinate(&reader) };
	return count;
}
