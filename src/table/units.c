#include "table/units.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "table/datatype.h"
#include "table/unit_names.h"

enum { MAX_DIMENSIONS = 16, MAX_NESTING = 32, MAX_POWER_OF_TEN = 1000 };

struct unit {
	double times, over, power_of_ten;
	struct dimension {
		struct slice symbol;
		double power;
	} dimensions[MAX_DIMENSIONS];
	size_t len;
};

static const struct unit one = { .times = 1, .over = 1 };

static bool multiply(struct unit *unit, const struct unit *by, double power)
{
	unit->times *= pow(power < 0 ? by->over : by->times, fabs(power));
	unit->over *= pow(power < 0 ? by->times : by->over, fabs(power));
	unit->power_of_ten += by->power_of_ten * power;
	for (size_t i = 0; i < by->len; i++) {
		const struct slice symbol = by->dimensions[i].symbol;
		size_t at = 0;

		while (at < unit->len && !slice_equal(unit->dimensions[at].symbol, symbol))
			at++;
		if (at == MAX_DIMENSIONS)
			return false;
		if (at == unit->len)
			unit->dimensions[unit->len++] = (struct dimension){ symbol, 0 };
		unit->dimensions[at].power += by->dimensions[i].power * power;
	}
	return true;
}

static bool parse_product(struct unit *out, const char **text, unsigned depth);

static bool is_symbol_byte(char byte)
{
	return isalpha((unsigned char)byte) || byte == '_' || byte == '%' || byte & 0x80;
}

static void skip_blanks(const char **text)
{
	*text += strspn(*text, " \t");
}

static bool accept(const char **text, const char *token)
{
	const size_t len = strlen(token);

	if (strncmp(*text, token, len) != 0)
		return false;
	*text += len;
	return true;
}

static bool parse_symbol(struct unit *out, const char **text, unsigned depth)
{
	struct slice word = { *text, 0 };
	int prefix = 0;

	while (is_symbol_byte(word.ptr[word.len]))
		word.len++;
	*text += word.len;
	const struct unit_name *name = unit_name_find(word, &prefix);

	*out = one;
	if (name && name->meaning) {
		const char *meaning = name->meaning;

		if (!parse_product(out, &meaning, depth + 1))
			return false;
		out->times *= name->factor;
		out->power_of_ten += name->power_of_ten;
	} else {
		out->dimensions[out->len++] =
			(struct dimension){ name ? slice_of(name->symbol) : word, 1 };
	}
	out->power_of_ten += prefix;
	return word.len > 0;
}

static bool parse_scale(struct unit *out, const char **text)
{
	char *end;
	const double scale = strtod(*text, &end);
	const double power = round(log10(scale));

	*text = end;
	*out = one;
	if (pow(10, power) == scale)
		out->power_of_ten = power;
	else
		out->times = scale;
	return scale > 0;
}

/* "2", "-2", "**2", "^-2", "(1/2)" or "**(0.5)"; 1 if there is none. */
static bool parse_power(double *out, const char **text)
{
	const char *after_blanks = *text;
	char *end;

	skip_blanks(&after_blanks);
	const bool has_operator = accept(&after_blanks, "**") || accept(&after_blanks, "^");

	*out = 1;
	if (has_operator)
		*text = after_blanks + strspn(after_blanks, " ");
	else if (**text == '\0' || !strchr("+-(0123456789", **text))
		return true;
	const bool is_bracketed = accept(text, "(");

	/* Without brackets a point may be a product, as in "m2.s". */
	*out = is_bracketed || has_operator ? strtod(*text, &end) : (double)strtol(*text, &end, 10);
	if (end == *text)
		return false;
	*text = end;
	if (is_bracketed && accept(text, "/")) {
		*out /= strtod(*text, &end);
		*text = end;
	}
	return isfinite(*out) && (!is_bracketed || accept(text, ")"));
}

static bool parse_factor(struct unit *out, const char **text, unsigned depth)
{
	if (accept(text, "("))
		return parse_product(out, text, depth + 1) && accept(text, ")");
	if (isdigit((unsigned char)**text))
		return parse_scale(out, text);
	return parse_symbol(out, text, depth);
}

/* Everything after a slash divides, up to the closing bracket. */
static bool parse_product(struct unit *out, const char **text, unsigned depth)
{
	double sign = 1;

	*out = one;
	if (depth > MAX_NESTING)
		return false;
	for (skip_blanks(text); **text != '\0' && **text != ')'; skip_blanks(text)) {
		struct unit factor;
		double power;

		if (accept(text, "/"))
			sign = -1;
		else if (**text == '*' || **text == '.')
			++*text;
		skip_blanks(text);
		if (!parse_factor(&factor, text, depth) || !parse_power(&power, text) ||
		    !multiply(out, &factor, sign * power))
			return false;
	}
	return true;
}

static bool parse_unit(struct unit *out, const char *text)
{
	return parse_product(out, &text, 0) && *text == '\0';
}

bool unit_conversion(struct conversion *out, const char *from, const char *to)
{
	struct unit ratio, target;

	*out = (struct conversion){ 1, 1, 0 };
	if (strcmp(from, to) == 0)
		return true;
	if (!parse_unit(&ratio, from) || !parse_unit(&target, to) || !multiply(&ratio, &target, -1))
		return false;
	for (size_t i = 0; i < ratio.len; i++)
		if (fabs(ratio.dimensions[i].power) > 1e-9)
			return false;
	if (!isnormal(ratio.times) || !isnormal(ratio.over) ||
	    !(fabs(ratio.power_of_ten) <= MAX_POWER_OF_TEN))
		return false;
	out->power_of_ten = (int)floor(ratio.power_of_ten);
	ratio.times *= pow(10, ratio.power_of_ten - out->power_of_ten);

	/* The same factors, multiplied in another order, may differ in their last bits. */
	if (fabs(ratio.times / ratio.over - 1) > 4 * DBL_EPSILON) {
		out->times = ratio.times;
		out->over = ratio.over;
	}
	return true;
}

double unit_convert(struct conversion conversion, double value)
{
	char text[NUMBER_TEXT_SIZE], shifted[2 * NUMBER_TEXT_SIZE];

	if (conversion.power_of_ten != 0 && isfinite(value)) {
		const int digits_len =
			(int)strcspn(shortest_text(text, DATATYPE_FLOAT64, value), "e");
		const long power = text[digits_len] ? strtol(text + digits_len + 1, NULL, 10) : 0;

		snprintf(shifted, sizeof(shifted), "%.*se%ld", digits_len, text,
			 power + conversion.power_of_ten);
		value = strtod(shifted, NULL);
	}
	return value * conversion.times / conversion.over;
}

bool units_equal(const char *a, const char *b)
{
	struct conversion conversion;

	return unit_conversion(&conversion, a, b) && unit_convert(conversion, 1) == 1;
}
