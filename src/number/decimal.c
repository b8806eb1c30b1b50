#include "number/decimal.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "base/buffer.h"
#include "number/digits.h"

enum {
	KEPT_DIGITS = 19, /* as many as always fit in 64 bits */
	EXACT_POWERS = 22, /* 10^22 is the last power of ten that a double holds */
	MAX_POWER = 289, /* leaves room for the kept digits in the range of doubles */
};

#define TEN_POWERS(tens)                                                                           \
	1e##tens##0, 1e##tens##1, 1e##tens##2, 1e##tens##3, 1e##tens##4, 1e##tens##5, 1e##tens##6, \
		1e##tens##7, 1e##tens##8, 1e##tens##9
#define FIFTY_POWERS(a, b, c, d, e) \
	TEN_POWERS(a), TEN_POWERS(b), TEN_POWERS(c), TEN_POWERS(d), TEN_POWERS(e)

static const double powers[MAX_POWER + 1] = {
	FIFTY_POWERS(0, 1, 2, 3, 4),
	FIFTY_POWERS(5, 6, 7, 8, 9),
	FIFTY_POWERS(10, 11, 12, 13, 14),
	FIFTY_POWERS(15, 16, 17, 18, 19),
	FIFTY_POWERS(20, 21, 22, 23, 24),
	TEN_POWERS(25),
	TEN_POWERS(26),
	TEN_POWERS(27),
	TEN_POWERS(28),
};

/* Append a run of digits to `value`, which wraps round if they are too many, and return its end.
 * Their count is seldom foreseeable, so the last few are taken together, with no loop. */
static inline const char *take_digits(uint64_t *value, const char *at, struct slice text)
{
	const char *const end = slice_end(text);

	if (text.len < WORD_BYTES) {
		for (; at < end && is_digit(*at); at++)
			*value = *value * 10 + (uint64_t)(*at - '0');
		return at;
	}
	for (;; at += WORD_BYTES) {
		const char *const from = MIN(at, end - WORD_BYTES);
		const size_t half_shift = (size_t)(at - from) * CHAR_BIT / 2;
		const uint64_t word = word_at(from) >> half_shift >> half_shift;
		const uint64_t others = non_digits(word);

		if (others) {
			const size_t count = first_marked(others);

			*value = *value * weight_of_digits(count) + value_of_digits(word, count);
			return at + count;
		}
		*value = *value * weight_of_digits(WORD_BYTES) + value_of_digits(word, WORD_BYTES);
	}
}

static void keep_leading_digits(struct decimal *number)
{
	const char *const end = slice_end(number->body);
	const char *at = number->body.ptr;
	bool is_point_ahead = number->has_point;

	number->significand = 0;
	for (int kept = 0; at < end && kept < KEPT_DIGITS; at++) {
		if (*at == '.') {
			is_point_ahead = false;
			continue;
		}
		number->significand = number->significand * 10 + (uint64_t)(*at - '0');
		kept += number->significand != 0;
	}
	number->scale += end - at - is_point_ahead;
}

static size_t sign_len(struct slice text)
{
	return text.len > 0 && ((text.ptr[0] == '-') | (text.ptr[0] == '+'));
}

size_t decimal_read_body(struct decimal *out, struct slice text)
{
	const char *const end = slice_end(text), *const body = text.ptr + sign_len(text);
	const char *at = body;
	uint64_t value = 0;
	size_t decimals = 0;

	for (; at < end && is_digit(*at); at++)
		value = value * 10 + (uint64_t)(*at - '0');
	const size_t whole = (size_t)(at - body);
	const bool has_point = at < end && *at == '.';

	if (has_point) {
		at = take_digits(&value, at + 1, text);
		decimals = (size_t)(at - body) - whole - 1;
	}
	if (whole + decimals == 0)
		return 0;
	*out = (struct decimal){
		.text = slice_between(text.ptr, at),
		.body = slice_between(body, at),
		.significand = value,
		.scale = -(long)decimals,
		.last_place = -(long)decimals,
		.decimals = decimals,
		.is_negative = text.ptr[0] == '-',
		.has_point = has_point,
	};
	if (whole + decimals > KEPT_DIGITS)
		keep_leading_digits(out);
	return out->text.len;
}

bool decimal_read_exponent(struct decimal *number, struct slice text)
{
	const char *const digits = text.ptr + sign_len(text);
	const char *at = digits;
	long exponent = 0;

	for (; at < slice_end(text) && is_digit(*at); at++) {
		exponent = exponent * 10 + (*at - '0');
		if (exponent >= (long)powers[DECIMAL_EXPONENT_DIGITS])
			return false;
	}
	if (at == digits)
		return false;
	exponent = text.ptr[0] == '-' ? -exponent : exponent;
	number->scale += exponent;
	number->last_place += exponent;
	number->has_exponent = true;
	number->text = slice_between(number->text.ptr, at);
	return true;
}

static bool starts_with_word(struct slice text, const char *word)
{
	return text.len >= strlen(word) && strncasecmp(text.ptr, word, strlen(word)) == 0;
}

/* The length of the "(ind)" that some C libraries print after a NaN. */
static size_t payload_len(struct slice text)
{
	size_t len = 1;

	if (!slice_starts_with(text, "("))
		return 0;
	while (len < text.len && is_name_character(text.ptr[len]))
		len++;
	return len < text.len && text.ptr[len] == ')' ? len + 1 : 0;
}

size_t decimal_read_word(struct decimal *out, struct slice text)
{
	const struct slice word = slice_skip(text, sign_len(text));
	enum decimal_kind kind = DECIMAL_INFINITE;
	size_t len = strlen("inf");

	if (starts_with_word(word, "nan")) {
		kind = DECIMAL_NAN;
		len += payload_len(slice_skip(word, len));
	} else if (starts_with_word(word, "infinity")) {
		len = strlen("infinity");
	} else if (!starts_with_word(word, "inf")) {
		return 0;
	}
	*out = (struct decimal){
		.text = slice_between(text.ptr, word.ptr + len),
		.body = { word.ptr, 0 },
		.kind = kind,
		.is_negative = text.ptr[0] == '-',
	};
	return out->text.len;
}

size_t decimal_read(struct decimal *out, struct slice text)
{
	const size_t len = decimal_read_body(out, text);

	if (len == 0)
		return decimal_read_word(out, text);
	if (len < text.len && ((text.ptr[len] | 0x20) == 'e' || (text.ptr[len] | 0x20) == 'd'))
		decimal_read_exponent(out, slice_skip(text, len + 1));
	return out->text.len;
}

bool decimal_read_bare_exponent(struct decimal *number, struct slice text)
{
	return number->decimals >= 3 && number->body.len - number->decimals <= 2 &&
	       !number->has_exponent && sign_len(text) &&
	       slice_leading(slice_skip(text, 1), is_digit).len == 3 && text.ptr[1] >= '1' &&
	       text.ptr[1] <= '3' && decimal_read_exponent(number, text);
}

bool decimal_parse(struct decimal *out, struct slice text)
{
	const size_t len = text.len > 0 ? decimal_read(out, text) : 0;

	return len > 0 &&
	       (len == text.len || (decimal_read_bare_exponent(out, slice_skip(text, len)) &&
				    out->text.len == text.len));
}

size_t plain_decimal_point(struct slice text)
{
	enum { LONGEST = 32 };

	if (text.len < WORD_BYTES || text.len > LONGEST)
		return 0;
	const size_t sign = sign_len(text), last = text.len - WORD_BYTES;
	const uint64_t others = non_digits(word_at(text.ptr)) >> sign * CHAR_BIT;

	if (!others || first_marked(others) == 0)
		return 0;
	const size_t point = sign + first_marked(others);
	uint64_t strays = non_digits(word_at(text.ptr + last));

	if (point >= last)
		strays = strays >> (point - last) * CHAR_BIT >> CHAR_BIT;
	for (size_t at = point + 1; at < last; at += WORD_BYTES)
		strays |= non_digits(word_at(text.ptr + at));
	return text.ptr[point] == '.' && !strays ? point : 0;
}

double power_of_ten(long exponent)
{
	if (labs(exponent) > MAX_POWER)
		return NAN;
	return exponent < 0 ? 1 / powers[-exponent] : powers[exponent];
}

static double with_sign(const struct decimal *number, double magnitude)
{
	static const double signs[] = { 1, -1 };

	return magnitude * signs[number->is_negative];
}

double decimal_estimate(const struct decimal *number)
{
	const double digits = (double)number->significand;

	if (number->kind != DECIMAL_FINITE || labs(number->scale) > MAX_POWER)
		return NAN;
	return with_sign(number, number->scale < 0 ? digits / powers[-number->scale] :
						     digits * powers[number->scale]);
}

/* Work in long doubles, and accept the result if all that it may be off by rounds alike. */
static bool round_from_wider(double *out, const struct decimal *number)
{
	long left = labs(number->scale);
	long double power = powers[left % EXACT_POWERS];
	int roundings = 4; /* three below, and the dropped digits */

	if (left > MAX_POWER)
		return false;
	for (; left >= EXACT_POWERS; left -= EXACT_POWERS, roundings++)
		power *= powers[EXACT_POWERS];
	const long double digits = (long double)number->significand;
	const long double value = number->scale < 0 ? digits / power : digits * power;
	const long double dropped = number->scale == number->last_place ? 0 : 1e-18L;
	const long double doubt = value * (roundings * LDBL_EPSILON + dropped);

	*out = (double)(value - doubt);
	return *out == (double)(value + doubt);
}

/* Written without a point, the number means the same in every locale. */
static double round_by_library(const struct decimal *number)
{
	struct buffer digits = { 0 };
	struct slice whole, fraction;

	slice_cut(number->body, '.', &whole, &fraction);
	buffer_add(&digits, whole);
	buffer_add(&digits, fraction);
	buffer_printf(&digits, "e%ld", number->last_place);
	const double value = strtod(buffer_string(&digits), NULL);

	buffer_release(&digits);
	return value;
}

double decimal_to_double(const struct decimal *number)
{
	double magnitude;

	if (number->kind != DECIMAL_FINITE)
		return number->kind == DECIMAL_NAN ? NAN : with_sign(number, INFINITY);
	/* Both operands are exact, so the one operation rounds rightly. */
	if (FLT_EVAL_METHOD == 0 && number->significand >> DBL_MANT_DIG == 0 &&
	    labs(number->scale) <= EXACT_POWERS)
		return decimal_estimate(number);
	if (!round_from_wider(&magnitude, number))
		magnitude = round_by_library(number);
	return with_sign(number, magnitude);
}

bool parse_double(double *out, struct slice text)
{
	struct decimal number;

	if (!decimal_parse(&number, text))
		return false;
	*out = decimal_to_double(&number);
	return true;
}
