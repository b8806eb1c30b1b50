#include "compare/text/shortcut.h"

#include <stdlib.h>

#include "diff/scan.h"
#include "number/digits.h"
#include "number/scan.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { MAX_DIGITS = 18, TWO_WORDS = 2 * WORD_BYTES, NEARBY = 4 * WORD_BYTES };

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
	struct shortcut shortcut = { LONG_MAX, LONG_MIN, .tolerance = tolerance };

	if (!tolerance)
		return shortcut;
	shortcut.absolute = tolerance->absolute.value;
	shortcut.relative = tolerance->relative.value;
	shortcut.digits = tolerance->digits.value;
	/* The actual number, of which a sum takes its share, may be the smaller. */
	if (tolerance->formula == TOLERANCE_SUM)
		shortcut.relative /= 1 + shortcut.relative;
	if (shortcut.relative > 0)
		shortcut.significant = MAX(1, 1 - leading_place(&tolerance->relative));
	if (shortcut.absolute > 0)
		shortcut.place = leading_place(&tolerance->absolute);
	if (tolerance->admits_all)
		shortcut.place = LONG_MAX;
	return shortcut;
}

struct shortcut shortcut_within_both(struct shortcut a, struct shortcut b)
{
	return (struct shortcut){ MAX(a.significant, b.significant), MIN(a.place, b.place),
				  MIN(a.absolute, b.absolute),	     MIN(a.relative, b.relative),
				  MIN(a.digits, b.digits),	     NULL };
}

ALWAYS_INLINE size_t next_mismatch(const char *standard, const char *actual, size_t at, size_t len)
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
ALWAYS_INLINE size_t end_of_digits(const char *standard, const char *actual, size_t at, size_t len)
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

ALWAYS_INLINE size_t start_of_digits(const char *text, size_t at)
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
	size_t first_digit, point, digits_end, end;
	long exponent;
};

/* Whether a decimal with few digits after its point, which starts at `start`, is a version. */
static bool is_version(const char *text, size_t start)
{
	return start >= 2 && !is_digit(text[start - 2]) &&
	       ends_in_version_word((struct slice){ text, start });
}

/* Read back from a digit after the point. */
ALWAYS_INLINE bool find_head(struct plain_number *number, const char *text, size_t at)
{
	at = start_of_digits(text, at);
	if (at < 2 || text[at - 1] != '.' || !is_digit(text[at - 2]))
		return false;
	number->point = at - 1;
	for (at -= 2; at > 0 && is_digit(text[at - 1]);)
		if (number->point - --at == TIME_STAMP_DIGITS)
			return false;
	number->first_digit = at;
	at -= at > 0 && ((text[at - 1] == '-') | (text[at - 1] == '+'));
	return at == 0 || (sets_off_number[(unsigned char)text[at - 1]] &&
			   (number->digits_end - number->point > MAX_VERSION_DECIMALS + 1 ||
			    !is_version(text, at)));
}

/* Read on from the end of the digits, where the texts must be the same. */
ALWAYS_INLINE bool find_tail(struct plain_number *number, const char *standard, const char *actual,
			     size_t at, size_t len)
{
	number->exponent = 0;
	if (len - at > strlen("e+00") && (standard[at] | 0x20) == 'e') {
		const char sign = standard[at + 1], tens = standard[at + 2],
			   ones = standard[at + 3];

		if (memcmp(standard + at, actual + at, strlen("e+00")) != 0 ||
		    !((sign == '+') | (sign == '-')) || !is_digit(tens) || !is_digit(ones))
			return false;
		number->exponent = ((tens - '0') * 10 + (ones - '0')) * (1 - 2 * (sign == '-'));
		at += strlen("e+00");
	}
	number->end = at;
	return at < len && standard[at] == actual[at] && sets_off_number[(unsigned char)actual[at]];
}

ALWAYS_INLINE bool find_plain_number(struct plain_number *number, const char *standard,
				     const char *actual, size_t mismatch, size_t len)
{
	number->digits_end = end_of_digits(standard, actual, mismatch, len);
	return number->digits_end > mismatch && find_head(number, standard, mismatch) &&
	       find_tail(number, standard, actual, number->digits_end, len);
}

static inline bool are_enough(const struct shortcut *shortcut, const struct plain_number *number,
			      const char *text, size_t mismatch)
{
	size_t first = number->first_digit;

	if (number->exponent - (long)(mismatch - number->point - 1) <= shortcut->place)
		return true;
	/* Most numbers start with a significant digit. */
	if (text[first] != '0')
		return (long)(mismatch - first) - 1 >= shortcut->significant;
	while (first < mismatch && (text[first] == '0' || text[first] == '.'))
		first++;
	return (long)(mismatch - first) - (first < number->point) >= shortcut->significant;
}

/* The number that the digits from `start` to `end` spell.  It must fit. */
ALWAYS_INLINE int64_t value_between(const char *text, size_t start, size_t end)
{
	uint64_t value = 0;

	if (end < WORD_BYTES) {
		for (; start < end; start++)
			value = value * 10 + (uint64_t)(text[start] - '0');
		return (int64_t)value;
	}
	for (; end - start > WORD_BYTES; start += WORD_BYTES)
		value = value * weight_of_digits(WORD_BYTES) +
			value_of_digits(word_at(text + start), WORD_BYTES);
	const size_t count = end - start, shift = (WORD_BYTES - count) * CHAR_BIT;

	return (int64_t)(value * weight_of_digits(count) +
			 value_of_digits(word_at(text + end - WORD_BYTES) >> shift, count));
}

ALWAYS_INLINE bool measure(struct plain_difference *out, const struct plain_number *number,
			   const char *standard, const char *actual, size_t mismatch)
{
	const size_t end = number->digits_end;
	const long decimals = (long)(end - number->point - 1);
	int64_t whole = 0;

	if (end - number->first_digit - 1 > MAX_DIGITS)
		return false;
	for (size_t i = number->first_digit; i < number->point; i++)
		whole = whole * 10 + (standard[i] - '0');
	*out = (struct plain_difference){
		(double)whole * power_of_ten(decimals) +
			(double)value_between(standard, number->point + 1, end),
		(double)llabs(value_between(standard, mismatch, end) -
			      value_between(actual, mismatch, end)),
		number->exponent - decimals,
	};
	return true;
}

double rough_ratio(const struct shortcut *shortcut, struct plain_difference difference)
{
	const double absolute = shortcut->absolute > 0 ?
					shortcut->absolute * power_of_ten(-difference.last_place) :
					0;
	const double relative = shortcut->relative * difference.standard;

	return difference.gap / MAX(MAX(absolute, relative), shortcut->digits);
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
	struct plain_number number;
	struct plain_difference difference;

	if (!find_plain_number(&number, standard, actual, mismatch, len))
		return 0;
	if (are_enough(shortcut, &number, standard, mismatch))
		return number.end;
	return measure(&difference, &number, standard, actual, mismatch) &&
			       rough_ratio(shortcut, difference) * ROUGH_RATIO_MARGIN < 1 ?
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
			       !ends_in_version_word((struct slice){ standard, start }) &&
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

int next_plain_difference(struct plain_difference *out, struct slice standard, const char *actual,
			  size_t *at)
{
	const char *const text = standard.ptr;
	const size_t mismatch = next_mismatch(text, actual, *at, standard.len);
	struct plain_number number;

	if (mismatch == standard.len)
		return 0;
	if (!find_plain_number(&number, text, actual, mismatch, standard.len) ||
	    !measure(out, &number, text, actual, mismatch))
		return -1;
	*at = number.end;
	return 1;
}
