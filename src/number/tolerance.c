#include "number/tolerance.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#include "base/utf8.h"
#include "number/digits.h"
#include "number/exact.h"

/* More than all that estimates, and a few operations on them, can be off by. */
static const double estimate_doubt = 0x1p-47;

/* From here on C libraries disagree on the digits that they print for one double. */
enum { HUGE_DIGITS = 18 };

int bound_parse(struct bound *out, struct slice text, const char *name, struct location at,
		struct error *err)
{
	struct decimal written;

	text = trim(text);
	if (!decimal_parse(&written, text) || written.kind != DECIMAL_FINITE)
		return error_set(
			err, at, "the %s '%.*s' is not a decimal number%s", name, SLICE_ARG(text),
			slice_find(text, slice_of(",")) ? "; write a point, not a comma" : "");
	const double value = decimal_to_double(&written);

	if (value < 0)
		return error_set(err, at, "the %s '%.*s' is negative", name, SLICE_ARG(text));
	if (written.significand != 0 && !isnormal(value))
		return error_set(err, at, "the %s '%.*s' is out of range", name, SLICE_ARG(text));
	*out = (struct bound){ fabs(value), written };
	return 0;
}

bool tolerance_is_on(const struct tolerance *tolerance)
{
	return tolerance->absolute.value > 0 || tolerance->relative.value > 0 ||
	       tolerance->digits.value > 0 || tolerance->scaled.value > 0 || tolerance->admits_all;
}

static inline bool admits_finite(const struct tolerance *tolerance, double standard, double actual,
				 struct deviation *out)
{
	const double absolute = tolerance->absolute.value, relative = tolerance->relative.value;
	const double smaller = MIN(fabs(standard), fabs(actual)) + 100 * DBL_MIN;
	const double error = fabs(actual - standard);

	out->error = error;
	switch (tolerance->formula) {
	case TOLERANCE_EITHER:
		out->limit = MAX(absolute, relative * fabs(standard));
		break;
	case TOLERANCE_OF_LARGER:
		out->limit = MAX(absolute, relative * MAX(fabs(standard), fabs(actual)));
		break;
	case TOLERANCE_SUM:
		out->limit = absolute + relative * fabs(actual);
		break;
	case TOLERANCE_RATIO_OR_ABSOLUTE:
		out->limit = MAX(absolute, relative * smaller);
		return error <= absolute || error / smaller <= relative;
	case TOLERANCE_RATIO_AND_ABSOLUTE:
		out->limit = MIN(absolute, relative * smaller);
		return error <= absolute && error / smaller <= relative;
	case TOLERANCE_REMAINDER:
		out->limit = absolute + relative * fabs(actual);
		return error - relative * fabs(actual) - absolute <= 0;
	}
	return error <= out->limit && isfinite(error);
}

static double scaled_limit(const struct tolerance *tolerance)
{
	const double limit = tolerance->scaled.value * tolerance->scale;

	/* The product is rounded up, so that a difference equal to the limit passes. */
	return MIN(limit * (1 + 4 * DBL_EPSILON), DBL_MAX);
}

bool tolerance_admits(const struct tolerance *tolerance, double standard, double actual,
		      struct deviation *deviation)
{
	struct deviation found = { 0, tolerance->absolute.value };
	bool admits;

	if (isfinite(standard) && isfinite(actual)) {
		admits = admits_finite(tolerance, standard, actual, &found);
	} else {
		admits = standard == actual || (isnan(standard) && isnan(actual));
		found.error = admits ? 0 : INFINITY;
	}
	const double scaled = scaled_limit(tolerance);

	if (scaled > found.limit) {
		found.limit = scaled;
		admits |= found.error <= scaled;
	}
	if (tolerance->admits_all) {
		found = (struct deviation){ 0, INFINITY };
		admits = true;
	}
	if (deviation)
		*deviation = found;
	return admits;
}

/* An integer, or one that a full stop follows. */
static bool is_whole(const struct decimal *number)
{
	return number->decimals == 0 && !number->has_exponent;
}

bool tolerance_surely_admits(const struct tolerance *tolerance, const struct decimal *standard,
			     const struct decimal *actual)
{
	const double s = decimal_estimate(standard), a = decimal_estimate(actual);
	struct deviation found = { 0 };

	if (tolerance->has_exact_integers && is_whole(standard) && is_whole(actual))
		return false;
	return admits_finite(tolerance, s, a, &found) &&
	       found.error + (fabs(s) + fabs(a) + found.limit) * estimate_doubt < found.limit;
}

bool tolerance_admits_by_look(const struct tolerance *tolerance, struct slice standard,
			      struct slice actual)
{
	/* It looks at seven digits at most. */
	if (tolerance->relative.value < 1e-7 || tolerance->formula == TOLERANCE_RATIO_AND_ABSOLUTE)
		return false;
	const size_t point = plain_decimal_point(standard);

	if (point == 0 || plain_decimal_point(actual) != point)
		return false;
	const uint64_t word = word_at(standard.ptr), differing = word ^ word_at(actual.ptr);
	const size_t agreed = differing ? first_marked(differing) : WORD_BYTES;

	if (agreed <= point)
		return false;
	/* Read as one whole number, the digits that agree are less than 1 from either side. */
	const size_t sign = !is_digit(*standard.ptr), decimals = agreed - point - 1;
	const uint64_t shared = value_of_digits(word >> sign * CHAR_BIT, point - sign) *
					weight_of_digits(decimals) +
				value_of_digits(word >> point * CHAR_BIT >> CHAR_BIT, decimals);

	return tolerance->relative.value * (double)(int64_t)shared > 1 + 1e-6;
}

static inline bool digits_apply(const struct tolerance *tolerance, const struct decimal *standard,
				const struct decimal *actual)
{
	return tolerance->digits.value > 0 &&
	       !(decimal_is_integer(standard) && decimal_is_integer(actual));
}

static long finer_place(const struct decimal *a, const struct decimal *b)
{
	return MIN(a->last_place, b->last_place);
}

static bool is_huge(const struct decimal *number)
{
	return number->has_point && !number->has_exponent &&
	       number->body.len - number->decimals > HUGE_DIGITS;
}

static bool are_one_huge_double(const struct decimal *standard, const struct decimal *actual)
{
	if (!is_huge(standard) || !is_huge(actual))
		return false;
	const double value = decimal_to_double(standard);

	return isfinite(value) && value == decimal_to_double(actual);
}

static bool admits_exactly(const struct tolerance *tolerance, const struct decimal *standard,
			   const struct decimal *actual)
{
	const struct decimal one = decimal_power_of_ten(0);
	const struct decimal unit = decimal_power_of_ten(finer_place(standard, actual));

	return (digits_apply(tolerance, standard, actual) &&
		exactly_within(standard, actual, &tolerance->digits.written, &unit)) ||
	       exactly_within(standard, actual, &tolerance->absolute.written, &one) ||
	       (tolerance->relative.value > 0 &&
		exactly_within(standard, actual, &tolerance->relative.written, standard)) ||
	       are_one_huge_double(standard, actual);
}

/* |a - b|.  Where it can, this subtracts before it rounds, so that the last digits still count. */
static double distance(const struct decimal *a, const struct decimal *b)
{
	if (a->scale == b->scale && a->is_negative == b->is_negative) {
		struct decimal gap = *a;

		gap.significand =
			MAX(a->significand, b->significand) - MIN(a->significand, b->significand);
		return fabs(decimal_to_double(&gap));
	}
	const double apart = fabs(decimal_to_double(a) - decimal_to_double(b));

	return isnan(apart) ? INFINITY : apart;
}

static double limit_for(const struct tolerance *tolerance, double magnitude, double digits_limit)
{
	const double relative = tolerance->relative.value * magnitude;
	const double limit =
		relative > tolerance->absolute.value ? relative : tolerance->absolute.value;

	return digits_limit > limit ? digits_limit : limit;
}

static inline __attribute__((always_inline)) bool within_bounds(const struct tolerance *tolerance,
								const struct decimal *standard,
								const struct decimal *actual,
								struct deviation *deviation)
{
	const double s = decimal_estimate(standard), a = decimal_estimate(actual);
	const double digits_limit =
		digits_apply(tolerance, standard, actual) ?
			tolerance->digits.value * power_of_ten(finer_place(standard, actual)) :
			0;
	const double error = fabs(a - s), limit = limit_for(tolerance, fabs(s), digits_limit);
	const double doubt = (fabs(s) + fabs(a) + limit + digits_limit) * estimate_doubt;

	if (deviation)
		*deviation = (struct deviation){
			distance(standard, actual),
			limit_for(tolerance, fabs(decimal_to_double(standard)), digits_limit),
		};
	/* What could not be estimated makes `doubt` a NaN, which is sure of nothing. */
	if (error + doubt < limit)
		return true;
	if (error - doubt > limit)
		return false;
	return admits_exactly(tolerance, standard, actual);
}

/* The sum of the two amounts is worked out on doubles, apart from the difference itself. */
static bool within_sum(const struct tolerance *tolerance, const struct decimal *standard,
		       const struct decimal *actual, struct deviation *deviation)
{
	struct tolerance without_relative = *tolerance;
	struct deviation found = { 0 }, exact;

	without_relative.relative = (struct bound){ 0 };
	admits_finite(tolerance, decimal_to_double(standard), decimal_to_double(actual), &found);
	const bool admits = within_bounds(&without_relative, standard, actual, &exact);

	if (deviation)
		*deviation = (struct deviation){ exact.error, MAX(found.limit, exact.limit) };
	return admits || (exact.error > 0 && exact.error <= found.limit && isfinite(found.limit));
}

static bool within_scale(const struct tolerance *tolerance, const struct decimal *standard,
			 const struct decimal *actual)
{
	const double s = decimal_estimate(standard), a = decimal_estimate(actual);
	const double error = fabs(a - s), limit = scaled_limit(tolerance);
	const double doubt = (fabs(s) + fabs(a) + limit) * estimate_doubt;
	char digits[32];
	struct decimal scale;

	if (error + doubt < limit || error - doubt > limit)
		return error < limit;
	/* Fifteen digits give back the number that was written, unless it had more. */
	snprintf(digits, sizeof(digits), "%.*e", DBL_DIG - 1, tolerance->scale);
	return decimal_parse(&scale, slice_of(digits)) &&
	       exactly_within(standard, actual, &tolerance->scaled.written, &scale);
}

bool tolerance_admits_decimals(const struct tolerance *tolerance, const struct decimal *standard,
			       const struct decimal *actual, struct deviation *deviation)
{
	static const struct tolerance none = { 0 };

	if (standard->kind != DECIMAL_FINITE || actual->kind != DECIMAL_FINITE ||
	    tolerance->admits_all)
		return tolerance_admits(
			tolerance,
			standard->kind == DECIMAL_FINITE ? 0 : decimal_to_double(standard),
			actual->kind == DECIMAL_FINITE ? 0 : decimal_to_double(actual), deviation);
	if (tolerance->has_exact_integers && is_whole(standard) && is_whole(actual))
		tolerance = &none;
	const bool admits = tolerance->formula == TOLERANCE_SUM ?
				    within_sum(tolerance, standard, actual, deviation) :
				    within_bounds(tolerance, standard, actual, deviation);

	if (tolerance->scale == 0 || decimal_is_integer(standard))
		return admits;
	if (deviation)
		deviation->limit =
			MAX(deviation->limit, tolerance->scaled.value * tolerance->scale);
	return admits || within_scale(tolerance, standard, actual);
}

double deviation_ratio(struct deviation deviation)
{
	if (deviation.error == 0)
		return 0;
	return deviation.limit > 0 && isfinite(deviation.error) ?
		       deviation.error / deviation.limit :
		       INFINITY;
}
