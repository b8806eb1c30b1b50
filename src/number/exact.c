#include "number/exact.h"

#include <stdlib.h>

#include "base/macros.h"

/* One more than the power of ten of the first digit written. */
static long top_place(const struct decimal *number)
{
	return number->last_place + (long)number->body.len - number->has_point;
}

static int digit_at(const struct decimal *number, long place)
{
	if (place < number->last_place || place >= top_place(number))
		return 0;
	size_t from_end = (size_t)(place - number->last_place);

	if (number->has_point && from_end >= number->decimals)
		from_end++;
	return number->body.ptr[number->body.len - 1 - from_end] - '0';
}

static int signed_digit_at(const struct decimal *number, long place)
{
	return number->is_negative ? -digit_at(number, place) : digit_at(number, place);
}

/* One column of a long multiplication, before carrying. */
static long product_at(const struct decimal *factor, const struct decimal *unit, long place)
{
	const long first = MAX(factor->last_place, place - top_place(unit) + 1);
	const long end = MIN(top_place(factor), place - unit->last_place + 1);
	long sum = 0;

	for (long at = first; at < end; at++)
		sum += (long)digit_at(factor, at) * digit_at(unit, place - at);
	return sum;
}

/* Whether a - b - |factor * unit| > 0.  The columns are summed from the highest down, until the sum
 * is more than all lower columns together could undo. */
static bool exceeds(const struct decimal *a, const struct decimal *b, const struct decimal *factor,
		    const struct decimal *unit)
{
	const long top = MAX(MAX(top_place(a), top_place(b)), top_place(factor) + top_place(unit));
	const long bottom =
		MIN(MIN(a->last_place, b->last_place), factor->last_place + unit->last_place);
	const long decisive = 2 + 9 * (long)factor->body.len;
	long sum = 0;

	for (long place = top - 1; place >= bottom && labs(sum) <= decisive; place--)
		sum = sum * 10 + signed_digit_at(a, place) - signed_digit_at(b, place) -
		      product_at(factor, unit, place);
	return sum > 0;
}

bool exactly_within(const struct decimal *a, const struct decimal *b, const struct decimal *factor,
		    const struct decimal *unit)
{
	return !exceeds(a, b, factor, unit) && !exceeds(b, a, factor, unit);
}

struct decimal decimal_power_of_ten(long exponent)
{
	return (struct decimal){
		.text = slice_of("1"),
		.body = slice_of("1"),
		.significand = 1,
		.scale = exponent,
		.last_place = exponent,
	};
}
