#include "number/scan.h"

#include "base/ascii.h"

/* The bytes at which a token can start. */
static const bool starts_token[256] = {
	['0'] = true, ['1'] = true, ['2'] = true, ['3'] = true, ['4'] = true, ['5'] = true,
	['6'] = true, ['7'] = true, ['8'] = true, ['9'] = true, ['+'] = true, ['-'] = true,
	['.'] = true, ['n'] = true, ['N'] = true, ['i'] = true, ['I'] = true,
};

/* The byte at `at`, or a NUL beyond the end. */
static char peek(const struct number_scanner *scanner, const char *at)
{
	return (char)(at < scanner->end ? *at : '\0');
}

static bool is_either_case(char byte, char lower)
{
	return (byte | 0x20) == lower;
}

static const char *skip_digits(const struct number_scanner *scanner, const char *at)
{
	while (is_digit(peek(scanner, at)))
		at++;
	return at;
}

static bool digit_follows(const struct number_scanner *scanner, const char *at, char mark)
{
	return peek(scanner, at) == mark && at + 1 < scanner->end && is_digit(at[1]);
}

/* The end of `0x1f.8p3`, given the end of its `0`, or NULL. */
static const char *hex_end(const struct number_scanner *scanner, const char *at)
{
	if (!is_either_case(peek(scanner, at), 'x'))
		return NULL;
	const char first = peek(scanner, ++at);

	if (!is_digit(first) && !((first | 0x20) >= 'a' && (first | 0x20) <= 'f'))
		return NULL;
	while (is_name_character(peek(scanner, at)) || peek(scanner, at) == '.')
		at++;
	return at;
}

/* The end of `2.4.1`, given the end of its `2.4`, or NULL. */
static const char *dotted_end(const struct number_scanner *scanner, const char *at)
{
	const char *end = NULL;

	while (digit_follows(scanner, at, '.'))
		end = at = skip_digits(scanner, at + 1);
	return end;
}

/* The end of an exponent's optional sign and digits, or NULL if they are none or too many. */
static inline const char *exponent_end(const struct number_scanner *scanner, const char *at)
{
	const char *const digits = at + is_sign(peek(scanner, at));
	const char *const end = skip_digits(scanner, digits);

	return end > digits && end - digits <= DECIMAL_EXPONENT_DIGITS ? end : NULL;
}

/* Whether the digits that end at `at` go on as a decimal or an imaginary part. */
static bool goes_on_as_number(const struct number_scanner *scanner, const char *at)
{
	const char next = peek(scanner, at);

	return digit_follows(scanner, at, '.') ||
	       (is_either_case(next, 'e') && exponent_end(scanner, at + 1)) ||
	       ((next == 'i' || next == 'j') && !is_name_character(peek(scanner, at + 1)));
}

/* The end of `2024-01-31`, given the end of its `2024`, or NULL. */
static const char *dashed_end(const struct number_scanner *scanner, const char *at)
{
	const char *end = NULL;

	while (digit_follows(scanner, at, '-')) {
		at = skip_digits(scanner, at + 1);
		if (!goes_on_as_number(scanner, at))
			end = at;
	}
	return end;
}

/* If a body only opens a hex value, a version or a date, the end of that; else NULL. */
static const char *label_end(const struct number_scanner *scanner, const struct decimal *number)
{
	const char *const at = slice_end(number->body);

	if (number->has_point)
		return number->decimals > 0 ? dotted_end(scanner, at) : NULL;
	if (number->body.len == 1 && number->significand == 0 && hex_end(scanner, at))
		return hex_end(scanner, at);
	return dashed_end(scanner, at);
}

/* Fortran drops the letter to fit a third digit: `0.3306-117`. */
static bool has_letterless_exponent(const struct number_scanner *scanner,
				    const struct decimal *number)
{
	const char *const sign = slice_end(number->body);

	return number->decimals >= 3 && number->body.len - number->decimals <= 2 &&
	       skip_digits(scanner, sign + 1) - sign == 4 && sign[1] >= '1' && sign[1] <= '3' &&
	       !is_name_character(peek(scanner, sign + 4)) &&
	       !digit_follows(scanner, sign + 4, '.');
}

static void take_exponent(const struct number_scanner *scanner, struct decimal *number)
{
	const char *const at = slice_end(number->body);
	const char next = peek(scanner, at);

	if (is_either_case(next, 'e') || (is_either_case(next, 'd') && number->has_point)) {
		const char *const end = exponent_end(scanner, at + 1);

		if (end)
			decimal_read_exponent(number, slice_between(at + 1, end));
	} else if (is_sign(next) && has_letterless_exponent(scanner, number)) {
		decimal_read_exponent(number, slice_between(at, scanner->end));
	}
}

static bool has_prefix(const struct number_scanner *scanner, const char *token)
{
	return token != scanner->after_number && is_name_character(token[-1]);
}

/* Whether the name that runs up to a number leaves it a quantity. */
static bool prefix_allows(const struct number_scanner *scanner, const struct decimal *number)
{
	const char *const last = number->text.ptr - 1;

	if (*last == '_')
		return false;
	if (!is_digit(*last) && (last == scanner->start || !is_name_character(last[-1])))
		return true;
	return number->decimals > 0 && is_digit(number->body.ptr[0]);
}

/* The `05` of `3,05`, which is not 5. */
static bool follows_decimal_comma(const struct number_scanner *scanner,
				  const struct decimal *number)
{
	const char *const token = number->text.ptr;

	return decimal_is_integer(number) && token[0] == '0' && number->text.len > 1 &&
	       token - scanner->start >= 2 && token[-1] == ',' && is_digit(token[-2]);
}

static bool scan_word(struct number_scanner *scanner, const char *token, struct decimal *out)
{
	if (has_prefix(scanner, token) ||
	    !decimal_read_word(out, slice_between(token, scanner->end)))
		return false;
	if (is_name_character(peek(scanner, slice_end(out->text)))) {
		if (slice_end(out->text)[-1] != ')')
			return false;
		out->text = slice_between(token, out->body.ptr + strlen("nan"));
	}
	scanner->at = slice_end(out->text);
	return true;
}

/* Move past the token, or the one byte of text, at the scanner's place.  True if it is a number. */
static bool scan_token(struct number_scanner *scanner, struct decimal *out)
{
	const char *const token = scanner->at++;

	if (!decimal_read_body(out, slice_between(token, scanner->end)))
		return scan_word(scanner, token, out);
	if (out->body.ptr[0] == '.' && out->body.ptr > scanner->start &&
	    (out->body.ptr[-1] == '.' || is_digit(out->body.ptr[-1])))
		return false;
	const char *const label = label_end(scanner, out);

	if (label) {
		scanner->at = label;
		return false;
	}
	if (out->has_point && out->decimals == 0 && peek(scanner, slice_end(out->body)) == '.')
		decimal_read_body(out, slice_between(token, slice_end(out->body) - 1));
	take_exponent(scanner, out);
	scanner->at = slice_end(out->text);
	if (has_prefix(scanner, token))
		return prefix_allows(scanner, out);
	return !follows_decimal_comma(scanner, out);
}

bool scan_number(struct number_scanner *scanner, struct decimal *out)
{
	for (;;) {
		const char *at = scanner->at;

		while (at < scanner->end && !starts_token[(unsigned char)*at])
			at++;
		scanner->at = at;
		if (at == scanner->end)
			return false;
		if (scan_token(scanner, out)) {
			scanner->after_number = scanner->at;
			return true;
		}
	}
}
