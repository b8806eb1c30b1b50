#include "compare/text/shortcut.h"

#include <float.h>

#include "diff/scan.h"
#include "number/digits.h"
#include "number/scan.h"

enum { TWO_WORDS = 2 * WORD_BYTES, NEARBY = 4 * WORD_BYTES };

/* Bytes that no token of the scanner shares with a decimal next to them. */
static const bool sets_off_number[256] = {
	[' '] = true, ['\t'] = true, ['\n'] = true, ['\r'] = true, [','] = true, [';'] = true,
	[':'] = true, ['='] = true,  ['|'] = true,  ['"'] = true,  ['('] = true, [')'] = true,
	['['] = true, [']'] = true,  ['{'] = true,  ['}'] = true,  ['<'] = true, ['>'] = true,
};

/* The largest power of ten that is not above a bound. */
static long leading_place(const struct bound *bound)
{
	long place = bound->written.scale;

	for (uint64_t rest = bound->written.significand; rest >= 10; rest /= 10)
		place++;
	return place;
}

struct shortcut shortcut_for(const struct tolerance *tolerance)
{
	struct shortcut shortcut = { LONG_MAX, LONG_MIN, 0, tolerance };

	if (tolerance && tolerance->relative.value > 0)
		shortcut.significant = MAX(1, 1 - leading_place(&tolerance->relative));
	if (tolerance && tolerance->absolute.value > 0)
		shortcut.place = leading_place(&tolerance->absolute);
	if (tolerance && tolerance->digits.value > 0)
		shortcut.units =
			tolerance->digits.value *
			(decimal_is_integer(&tolerance->digits.written) ? 1 : 1 - DBL_EPSILON);
	return shortcut;
}

struct shortcut shortcut_within_both(struct shortcut a, struct shortcut b)
{
	return (struct shortcut){ MAX(a.significant, b.significant), MIN(a.place, b.place),
				  MIN(a.units, b.units), NULL };
}

static size_t next_mismatch(const char *standard, const char *actual, size_t at, size_t len)
{
	if (len - at >= NEARBY)
		for (const size_t far = at + NEARBY; at < far; at += WORD_BYTES) {
			const uint64_t differing = word_at(standard + at) ^ word_at(actual + at);

			if (differing)
				return at + first_marked(differing);
		}
	return at + common_prefix((struct slice){ standard + at, len - at },
				  (struct slice){ actual + at, len - at });
}

/* The end of the digits that both texts have from `at` on. */
static size_t end_of_digits(const char *standard, const char *actual, size_t at, size_t len)
{
	for (; len - at >= WORD_BYTES; at += WORD_BYTES) {
		const uint64_t others =
			non_digits(word_at(standard + at)) | non_digits(word_at(actual + at));

		if (others)
			return at + first_marked(others);
	}
	while (at < len && is_digit(standard[at]) && is_digit(actual[at]))
		at++;
	return at;
}

static size_t start_of_digits(const char *text, size_t at)
{
	if (at >= TWO_WORDS) {
		const uint64_t near = non_digits(word_at(text + at - WORD_BYTES));
		const uint64_t others = near ? near : non_digits(word_at(text + at - TWO_WORDS));

		if (others)
			return at - (near ? 0 : WORD_BYTES) -
			       (size_t)__builtin_clzll(others) / CHAR_BIT;
	}
	while (at > 0 && is_digit(text[at - 1]))
		at--;
	return at;
}

/* A number such as -12.345e-06, as offsets into the standard. */
struct plain_number {
	size_t first_digit, point, end;
	long exponent;
};

/* Read back from a digit after the point. */
static bool find_head(struct plain_number *number, const char *text, size_t at)
{
	at = start_of_digits(text, at);
	if (at < 2 || text[at - 1] != '.' || !is_digit(text[at - 2]))
		return false;
	number->point = at - 1;
	for (at -= 2; at > 0 && is_digit(text[at - 1]);)
		at--;
	number->first_digit = at;
	at -= at > 0 && ((text[at - 1] == '-') | (text[at - 1] == '+'));
	return at == 0 || sets_off_number[(unsigned char)text[at - 1]];
}

/* Read on from the end of the digits, where the texts must be the same. */
static bool find_tail(struct plain_number *number, const char *standard, const char *actual,
		      size_t at, size_t len)
{
	number->exponent = 0;
	if (len - at > strlen("e+00") && (standard[at] | 0x20) == 'e') {
		const char sign = standard[at + 1], tens = standard[at + 2],
			   ones = standard[at + 3];

		if (memcmp(standard + at, actual + at, strlen("e+00")) != 0 ||
		    !((sign == '+') | (sign == '-')) || !is_digit(tens) || !is_digit(ones))
			return false;
		number->exponent = ((tens - '0') * 10 + (ones - '0')) * (sign == '-' ? -1 : 1);
		at += strlen("e+00");
	}
	number->end = at;
	return at < len && standard[at] == actual[at] && sets_off_number[(unsigned char)actual[at]];
}

static inline bool are_enough(const struct shortcut *shortcut, const struct plain_number *number,
			      const char *text, size_t mismatch)
{
	size_t first = number->first_digit;

	if (number->exponent - (long)(mismatch - number->point - 1) <= shortcut->place)
		return true;
	while (first < mismatch && (text[first] == '0' || text[first] == '.'))
		first++;
	return (long)(mismatch - first) - (first < number->point) >= shortcut->significant;
}

/* After a carry, as from 0.1999 to 0.2001, numbers are closer than their first digits say. */
static bool is_gap_small(const struct shortcut *shortcut, const struct plain_number *number,
			 const char *standard, const char *actual, size_t mismatch, size_t end)
{
	const size_t count = end - mismatch;
	size_t gap_digits = 0;

	if (count > WORD_BYTES || end < WORD_BYTES)
		return false;
	const size_t from = end - WORD_BYTES, shift = (WORD_BYTES - count) * CHAR_BIT;
	const uint64_t s = value_of_digits(word_at(standard + from) >> shift, count);
	const uint64_t a = value_of_digits(word_at(actual + from) >> shift, count);
	const uint64_t gap = MAX(s, a) - MIN(s, a);

	if ((double)gap <= shortcut->units)
		return true;
	while (gap > weight_of_digits(gap_digits))
		gap_digits++;
	return are_enough(shortcut, number, standard, end - gap_digits);
}

/* Only with a point is a word a number whatever stands round it. */
static bool is_one_decimal(struct decimal *out, struct slice word)
{
	struct number_scanner scanner = number_scanner_for(word);

	return scan_number(&scanner, out) && out->text.len == word.len && out->has_point;
}

/* These two return the end of the number that holds the mismatch, or 0 if they cannot pass it. */

static size_t pass_by_digits(const struct shortcut *shortcut, const char *standard,
			     const char *actual, size_t mismatch, size_t len)
{
	const size_t end = end_of_digits(standard, actual, mismatch, len);
	struct plain_number number;

	return end > mismatch && find_head(&number, standard, mismatch) &&
			       find_tail(&number, standard, actual, end, len) &&
			       (are_enough(shortcut, &number, standard, mismatch) ||
				is_gap_small(shortcut, &number, standard, actual, mismatch, end)) ?
		       number.end :
		       0;
}

static size_t pass_by_value(const struct tolerance *tolerance, const char *standard,
			    const char *actual, size_t mismatch, size_t len)
{
	size_t start = mismatch, end = mismatch;
	struct decimal s, a;

	while (start > 0 && !sets_off_number[(unsigned char)standard[start - 1]])
		start--;
	while (end < len && !sets_off_number[(unsigned char)standard[end]])
		end++;
	return end < len && standard[end] == actual[end] &&
			       is_one_decimal(&s,
					      slice_between(standard + start, standard + end)) &&
			       is_one_decimal(&a, slice_between(actual + start, actual + end)) &&
			       tolerance_admits_decimals(tolerance, &s, &a, NULL) ?
		       end :
		       0;
}

size_t agreeing_prefix(const struct shortcut *shortcut, struct slice standard, struct slice actual)
{
	const size_t len = MIN(standard.len, actual.len);

	for (size_t done = 0;;) {
		const size_t at = next_mismatch(standard.ptr, actual.ptr, done, len);

		done = pass_by_digits(shortcut, standard.ptr, actual.ptr, at, len);
		if (done == 0 && at < len && shortcut->tolerance)
			done = pass_by_value(shortcut->tolerance, standard.ptr, actual.ptr, at,
					     len);
		if (done == 0)
			return at;
	}
}
