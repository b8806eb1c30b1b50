#include "advise/advice/noise.h"

#include <math.h>

#include "number/scan.h"

enum {
	MOST_UNITS = 2, /* of the last place */
	FINE_DECIMALS = 6, /* from here on, rounding may tip the last place of any value */
	SCALE_WINDOW = 1024,
	MOST_QUICK_DIGITS = 18,
};

static const double most_drift = 1e-4;
static const double coarsest_last_digit = 1e-3; /* as a share of the value */

/* What cancellation leaves is about this share of the numbers that went in, within these bounds. */
static const double zero_share = 1e-12, lowest_zero_ceiling = 1e-14, highest_zero_ceiling = 1e-8;

/* A smaller number is likelier a constant of nature than what rounding left. */
static const double least_residue = 1e-18;

double scale_near(struct slice text, const char *at)
{
	const size_t offset = (size_t)(at - text.ptr);
	struct slice window = slice_between(at - MIN(offset, SCALE_WINDOW),
					    at + MIN(text.len - offset, SCALE_WINDOW));
	struct number_scanner scanner = number_scanner_for(window);
	double scale = 0;

	for (struct decimal number; scan_number(&scanner, &number);) {
		/* The window may have cut off an exponent. */
		const bool is_cut = slice_end(window) < slice_end(text) &&
				    slice_end(window) - slice_end(number.text) <= 2;

		if (number.kind == DECIMAL_FINITE && number.has_point && !is_cut)
			scale = fmax(scale, fabs(decimal_estimate(&number)));
	}
	return scale;
}

static double size_of(const struct decimal *number)
{
	return fabs(decimal_to_double(number));
}

bool depends_on_scale(const struct number_pair *numbers)
{
	const double larger = fmax(size_of(&numbers->standard), size_of(&numbers->actual));

	return larger > lowest_zero_ceiling && larger <= highest_zero_ceiling &&
	       numbers->deviation.error > most_drift * size_of(&numbers->standard);
}

static bool is_near_zero(double standard, double actual, double scale)
{
	const double ceiling =
		fmin(fmax(scale * zero_share, lowest_zero_ceiling), highest_zero_ceiling);
	const double larger = fmax(standard, actual);

	return larger <= ceiling && (larger >= least_residue || standard == 0 || actual == 0);
}

/* A count stays one if it is printed as 12.0. */
static bool is_count(const struct decimal *number, double size)
{
	return !number->has_exponent && size == floor(size);
}

static bool is_last_digit(const struct number_pair *numbers, double units, double relative)
{
	const struct decimal *standard = &numbers->standard, *actual = &numbers->actual;

	if (units <= MOST_UNITS && relative <= coarsest_last_digit)
		return true;
	return units <= 1 && !standard->has_exponent && !actual->has_exponent &&
	       MIN(standard->decimals, actual->decimals) >= FINE_DECIMALS;
}

/* The error in units of the finer last place.  Doubles lose it if the digits are too many. */
static double units_apart(const struct number_pair *numbers)
{
	const long place = MIN(numbers->standard.last_place, numbers->actual.last_place);
	const double units = round(numbers->deviation.error / power_of_ten(place));

	return units > 0 ? units : INFINITY;
}

/* Whether the numbers are one value, written in two ways. */
static bool are_equal(const struct number_pair *numbers)
{
	return numbers->deviation.error == 0 &&
	       tolerance_admits_decimals(&(struct tolerance){ 0 }, &numbers->standard,
					 &numbers->actual, NULL);
}

bool need_of(struct need *out, const struct number_pair *numbers, double scale)
{
	const double standard = size_of(&numbers->standard), actual = size_of(&numbers->actual);

	*out = (struct need){ 0 };
	if (!isfinite(standard) || !isfinite(actual))
		return false;
	if (are_equal(numbers)) {
		out->has_zero = standard == 0;
		out->has_last_digit = standard != 0;
		return standard == 0 || !decimal_is_integer(&numbers->standard) ||
		       !decimal_is_integer(&numbers->actual);
	}
	if (is_count(&numbers->standard, standard) && is_count(&numbers->actual, actual))
		return false;
	const double error = numbers->deviation.error, units = units_apart(numbers);
	const double relative = standard > 0 ? fmax(error / standard, 0x1p-53) : INFINITY;

	if (is_last_digit(numbers, units, relative))
		*out = (struct need){ .digits = units,
				      .digits_as_relative = relative,
				      .has_last_digit = true };
	else if (relative <= most_drift)
		out->relative = relative;
	else if (error > 0 && is_near_zero(standard, actual, scale))
		*out = (struct need){ .absolute = error, .has_zero = true };
	else
		return false;
	return true;
}

void old_need_merge(struct need *need, const struct need *more)
{
	need->absolute = MAX(need->absolute, more->absolute);
	need->relative = MAX(need->relative, more->relative);
	need->digits = MAX(need->digits, more->digits);
	need->digits_as_relative = MAX(need->digits_as_relative, more->digits_as_relative);
	need->has_last_digit |= more->has_last_digit;
	need->has_zero |= more->has_zero;
}

static bool covers_units(const struct need *need, double units, double standard)
{
	const bool is_in_last_digit =
		units <= MOST_UNITS && units <= coarsest_last_digit * standard;

	if (is_in_last_digit)
		return units <= need->digits && units <= need->digits_as_relative * standard;
	return units <= need->relative * standard;
}

/* The digits before `at`, read as one integer; negative unless a point is among them. */
static double digits_before(const char *start, const char *at)
{
	double value = 0, weight = 1;
	bool has_point = false;

	for (; at > start && (is_digit(at[-1]) || (at[-1] == '.' && !has_point)); at--) {
		has_point |= at[-1] == '.';
		if (at[-1] != '.') {
			value += weight * (at[-1] - '0');
			weight *= 10;
		}
	}
	return has_point ? value : -1;
}

/* A number that has ended goes on in zeros. */
static int take_digit(struct slice *text)
{
	if (text->len == 0 || !is_digit(text->ptr[0]))
		return 0;
	*text = slice_skip(*text, 1);
	return text->ptr[-1] - '0';
}

static bool starts_with_digit(struct slice text)
{
	return text.len > 0 && is_digit(text.ptr[0]);
}

/* Both texts start where two numbers begin to differ, and `value` is what came before. */
static bool take_covered_decimals(const struct need *need, double value, struct slice *standard,
				  struct slice *actual)
{
	int64_t tail = 0, gap = 0, scale = 1;

	for (int count = 0; starts_with_digit(*standard) || starts_with_digit(*actual); count++) {
		if (count == MOST_QUICK_DIGITS)
			return false;
		const int digit = take_digit(standard);

		tail = tail * 10 + digit;
		gap = gap * 10 + take_digit(actual) - digit;
		scale *= 10;
	}
	return value >= 0 && gap != 0 &&
	       covers_units(need, fabs((double)gap), value * (double)scale + (double)tail);
}

bool need_covers_lines(const struct need *need, struct slice standard, struct slice actual)
{
	const char *const start = standard.ptr;

	for (;;) {
		size_t same = 0;

		while (same < MIN(standard.len, actual.len) &&
		       standard.ptr[same] == actual.ptr[same])
			same++;
		standard = slice_skip(standard, same);
		actual = slice_skip(actual, same);
		if (standard.len == 0 && actual.len == 0)
			return true;
		if (!take_covered_decimals(need, digits_before(start, standard.ptr), &standard,
					   &actual))
			return false;
	}
}

/* The least number of one digit that is not below `amount`, as it was before doubles rounded it. */
static const char *rounded_up(double amount, struct arena *arena)
{
	const double nearly = amount * (1 - 0x1p-50);
	int exponent = (int)floor(log10(nearly));
	int digit = (int)ceil(nearly / pow(10, exponent));

	if (digit >= 10) {
		digit = 1;
		exponent++;
	}
	return arena_printf(arena, "%de%d", digit, exponent);
}

static bool needs_digits(const struct need *need)
{
	return need->digits > 0 && need->digits_as_relative > need->relative;
}

struct amounts need_amounts(const struct need *need, const struct tolerance *in_force,
			    struct arena *arena)
{
	const struct tolerance *have = in_force ? in_force : &(struct tolerance){ 0 };
	struct amounts amounts = { 0 };

	if (need->absolute > have->absolute.value)
		amounts.absolute = rounded_up(need->absolute, arena);
	if (need->relative > have->relative.value)
		amounts.relative = rounded_up(need->relative, arena);
	if (needs_digits(need) && need->digits > have->digits.value)
		amounts.digits = arena_printf(arena, "%.0f", need->digits);
	return amounts;
}

void old_need_name_kinds(const struct need *need, struct strings *kinds, struct arena *arena)
{
	if (needs_digits(need) || (need->has_last_digit && need->relative == 0))
		add_once(kinds, "last digit", arena);
	if (need->has_zero)
		add_once(kinds, "noise around zero", arena);
	if (need->relative > 0)
		add_once(kinds, "general drift", arena);
}
