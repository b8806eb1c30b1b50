/* exact.h: arithmetic on finite decimals as they are written, with no rounding and no memory. */
#ifndef NUMBER_EXACT_H
#define NUMBER_EXACT_H

#include "number/decimal.h"

/* Whether |a - b| <= |factor * unit|. */
bool exactly_within(const struct decimal *a, const struct decimal *b, const struct decimal *factor,
		    const struct decimal *unit);

/* The decimal 10^exponent. */
struct decimal decimal_power_of_ten(long exponent);

#endif
