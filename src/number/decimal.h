/* decimal.h: the one converter of numbers as people and programs write them.
 *
 * It ignores the locale, needs no NUL after a text and skips no white space.  A decimal borrows the
 * text that it was read from, and so keeps every digit. */
#ifndef NUMBER_DECIMAL_H
#define NUMBER_DECIMAL_H

#include <stdint.h>

#include "base/ascii.h"
#include "base/slice.h"

enum decimal_kind { DECIMAL_FINITE, DECIMAL_INFINITE, DECIMAL_NAN };

/* With more digits than this, leading zeros apart, an exponent is not one. */
enum { DECIMAL_EXPONENT_DIGITS = 4 };

struct decimal {
	struct slice text; /* all of it, sign and exponent included */
	struct slice body; /* the digits and the point */
	uint64_t significand; /* the first 19 significant digits */
	long scale; /* the magnitude is significand * 10^scale, but for dropped digits */
	long last_place; /* the power of ten of the last digit written */
	size_t decimals; /* how many digits follow the point */
	enum decimal_kind kind;
	bool is_negative, has_point, has_exponent;
};

/* Read the longest number that starts `text`, and return its length, or 0 if there is none.  After
 * an optional sign that is `12`, `1.`, `1.5` or `.5`, perhaps with an exponent in e, E, d or D; or
 * `nan`, `nan(...)`, `inf` or `infinity` in any case. */
size_t decimal_read(struct decimal *out, struct slice text);

/* Whether the whole of `text` is such a number, or one such as Fortran's `0.3306-117`. */
bool decimal_parse(struct decimal *out, struct slice text);

/* The nearest double, ties to even; an infinity beyond the range of doubles. */
double decimal_to_double(const struct decimal *number);

/* Both steps at once. */
bool parse_double(double *out, struct slice text);

/* A quicker double, within 2^-50 of the magnitude; NaN if that cannot be promised. */
double decimal_estimate(const struct decimal *number);

/* 10^exponent, on the same terms. */
double power_of_ten(long exponent);

static inline bool decimal_is_integer(const struct decimal *number)
{
	return number->kind == DECIMAL_FINITE && !number->has_point && !number->has_exponent;
}

/* Where the point is in a number such as -12.345678, of 8 to 32 bytes; 0 for any other text.  It is
 * quicker to tell than the value. */
size_t plain_decimal_point(struct slice text);

/* The steps of decimal_read(), for a format with a grammar of its own. */

/* The optional sign and the body: returns their length, or 0. */
size_t decimal_read_body(struct decimal *out, struct slice text);

/* The optional sign and a NaN or an infinity: returns their length, or 0. */
size_t decimal_read_word(struct decimal *out, struct slice text);

/* After a body, take the optional sign and digits that start `text` as the exponent.  `text` starts
 * after the letter, if there is one.  False, with nothing changed, if they are no exponent. */
bool decimal_read_exponent(struct decimal *number, struct slice text);

/* The same for the exponent from which Fortran drops the letter to fit a third digit. */
bool decimal_read_bare_exponent(struct decimal *number, struct slice text);

#endif
