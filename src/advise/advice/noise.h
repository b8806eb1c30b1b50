/* noise.h: which differences between two numbers are noise, and the tolerance that they need.
 *
 * ttdiff(1) gives the bounds. */
#ifndef ADVISE_ADVICE_NOISE_H
#define ADVISE_ADVICE_NOISE_H

#include "advise/advice/remedy.h"
#include "compare/text/difference.h"

/* The most that some noise needs of each amount.  A zeroed one is no noise. */
struct need {
	double absolute, relative, digits;
	double digits_as_relative; /* the relative tolerance that would do for `digits` */
	bool has_last_digit, has_zero;
};

/* The size of the numbers that `text` prints round `at`, by which others are near zero or not. */
double scale_near(struct slice text, const char *at);

/* Whether the difference would be noise only if the numbers near it are large enough. */
bool depends_on_scale(const struct number_pair *numbers);

/* False if the difference is real. */
bool need_of(struct need *out, const struct number_pair *numbers, double scale);

void old_need_merge(struct need *need, const struct need *more);

/* A quick look at two lines: true only if they differ in nothing but decimals, and those by noise
 * that `need` covers. */
bool need_covers_lines(const struct need *need, struct slice standard, struct slice actual);

/* The amounts that must rise above `in_force`, which may be NULL, rounded up to one digit. */
struct amounts need_amounts(const struct need *need, const struct tolerance *in_force,
			    struct arena *arena);

void old_need_name_kinds(const struct need *need, struct strings *kinds, struct arena *arena);

#endif
