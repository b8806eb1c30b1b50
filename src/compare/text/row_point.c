#include "compare/text/row_point.h"

#include <float.h>
#include <math.h>

/* Far more than coordinates and bounds are rounded by. */
static const double rounding = 0x1p-46;

struct row_reader {
	const struct line_matcher *matcher;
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
		reader->shape =
			hash_text_between(reader->shape * 3 + step + 1, reader->matcher, text);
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

/* Rounding never reverses an order, so sums that are formed alike keep points in their boxes.  The
 * terms are clamped so that no infinities meet. */
static double sum_of(double a, double b)
{
	const double most = DBL_MAX / 2;

	return MAX(-most, MIN(a, most)) + MAX(-most, MIN(b, most));
}

size_t row_point(double out[MAX_DIMENSIONS], const struct line_matcher *matcher, struct slice line)
{
	struct row_reader reader = { matcher, line_reader_for(matcher, line), 0 };
	struct decimal number;
	size_t count = 1;

	while (next_number(&reader, &number))
		if (count < MAX_DIMENSIONS)
			out[count++] = coordinate(&number);
		else
			out[count - 1] = sum_of(out[count - 1], coordinate(&number));
	out[0] = shape_coordinate(&reader);
	return count;
}

static struct interval interval_with_sign_kept(const struct decimal *number,
					       struct requirement requirement)
{
	const struct tolerance *tolerance = requirement.tolerance;
	const double centre = coordinate(number), magnitude = fabs(centre) + DBL_MIN;
	double reach = DBL_MIN;

	if (tolerance && tolerance->admits_all)
		return (struct interval){ -INFINITY, INFINITY };
	if (number->kind != DECIMAL_FINITE || !tolerance)
		return (struct interval){ centre, centre };
	const double absolute = tolerance->absolute.value, relative = tolerance->relative.value;

	if (tolerance->formula != TOLERANCE_SUM)
		reach += MAX(absolute, relative * magnitude);
	else
		reach += relative < 0.5 ? (absolute + relative * magnitude) / (1 - relative) :
					  INFINITY;
	if (tolerance->digits.value > 0)
		reach += tolerance->digits.value * power_of_ten(number->last_place);
	reach += tolerance->scaled.value * requirement.scale;
	reach += (reach + magnitude) * rounding;
	if (!isfinite(reach))
		return (struct interval){ -INFINITY, INFINITY };
	return (struct interval){ centre - reach, centre + reach };
}

static struct interval interval_round(const struct decimal *number, struct requirement requirement)
{
	const struct interval kept = interval_with_sign_kept(number, requirement);

	if (requirement.sign == SIGN_KEPT || number->kind == DECIMAL_NAN)
		return kept;
	if (requirement.sign == SIGN_FLIPPED)
		return (struct interval){ -kept.high, -kept.low };
	return (struct interval){ MIN(kept.low, -kept.high), MAX(kept.high, -kept.low) };
}

static struct interval interval_sum(struct interval a, struct interval b, double weight_of_b)
{
	return (struct interval){ sum_of(a.low, b.low * weight_of_b),
				  sum_of(a.high, b.high * weight_of_b) };
}

size_t row_box(struct interval out[MAX_DIMENSIONS], const struct line_matcher *matcher,
	       const struct coverage *coverage, struct slice line)
{
	struct row_reader reader = { matcher, line_reader_for(matcher, line), 0 };
	struct line_tolerances tolerances;
	struct decimal number;
	size_t count = 1;

	line_tolerances_init(&tolerances, matcher, coverage, line);
	while (next_number(&reader, &number)) {
		const struct interval next =
			interval_round(&number, requirement_for(&tolerances, &number));

		if (count < MAX_DIMENSIONS)
			out[count++] = next;
		else
			out[count - 1] = interval_sum(out[count - 1], next, 1);
	}
	out[0] = (struct interval){ shape_coordinate(&reader), shape_coordinate(&reader) };
	return count;
}

/* A weighted sum.  The shape is scaled down so as not to drown the numbers. */
static struct interval projection_of(const struct interval *box, size_t dimensions)
{
	struct interval projection = interval_sum((struct interval){ 0, 0 }, box[0], DBL_EPSILON);

	for (size_t axis = 1; axis < dimensions; axis++)
		projection = interval_sum(projection, box[axis], sqrt((double)axis));
	return projection;
}

double row_point_projection(const struct line_matcher *matcher, struct slice line)
{
	double point[MAX_DIMENSIONS];
	struct interval box[MAX_DIMENSIONS];
	const size_t dimensions = row_point(point, matcher, line);

	for (size_t axis = 0; axis < dimensions; axis++)
		box[axis] = (struct interval){ point[axis], point[axis] };
	return projection_of(box, dimensions).low;
}

struct interval row_box_projection(const struct line_matcher *matcher,
				   const struct coverage *coverage, struct slice line)
{
	struct interval box[MAX_DIMENSIONS];

	return projection_of(box, row_box(box, matcher, coverage, line));
}

enum { NUMBERS_IN_KEY = 3 };

/* Unsigned numbers that rise as the floats do. */
static uint32_t rank_of(float value)
{
	const uint32_t sign = UINT32_C(1) << 31;
	uint32_t bits;

	memcpy(&bits, &value, sizeof(bits));
	return bits & sign ? -bits : bits | sign;
}

static struct row_key key_of(uint64_t shape, const double numbers[NUMBERS_IN_KEY])
{
	const double sum = sum_of(numbers[0], numbers[1] * M_SQRT2);

	return (struct row_key){ shape << 32 | rank_of((float)sum), (float)numbers[2] };
}

struct row_key row_key(const struct line_matcher *matcher, struct slice line)
{
	struct row_reader reader = { matcher, line_reader_for(matcher, line), 0 };
	double point[NUMBERS_IN_KEY] = { 0 };
	struct decimal number;

	for (size_t i = 0; i < NUMBERS_IN_KEY && next_number(&reader, &number); i++)
		point[i] = coordinate(&number);
	return key_of(reader.shape, point);
}

struct key_range row_key_range(const struct line_matcher *matcher, const struct coverage *coverage,
			       struct slice line)
{
	struct row_reader reader = { matcher, line_reader_for(matcher, line), 0 };
	double low[NUMBERS_IN_KEY] = { 0 }, high[NUMBERS_IN_KEY] = { 0 };
	struct line_tolerances tolerances;
	struct decimal number;

	line_tolerances_init(&tolerances, matcher, coverage, line);
	for (size_t i = 0; i < NUMBERS_IN_KEY && next_number(&reader, &number); i++) {
		const struct interval round =
			interval_round(&number, requirement_for(&tolerances, &number));

		low[i] = round.low;
		high[i] = round.high;
	}
	return (struct key_range){ key_of(reader.shape, low), key_of(reader.shape, high) };
}
