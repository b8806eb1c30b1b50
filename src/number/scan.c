#include "number/scan.h"

#include <ctype.h>
#include <strings.h>

#include "base/ascii.h"

enum {
	ESCAPE = 0x1b,
	DATE_DIGITS = 8,
	MIN_HASH_LEN = 7, /* as git abbreviates */
	MIN_SERIAL_DIGITS_AFTER_LETTER = 5,
	MIN_SERIAL_DIGITS_BEFORE_LETTER = 12,
};

/* The bytes at which a token can start. */
static const bool starts_token[256] = {
	['0'] = true, ['1'] = true, ['2'] = true, ['3'] = true, ['4'] = true, ['5'] = true,
	['6'] = true, ['7'] = true, ['8'] = true, ['9'] = true, ['+'] = true, ['-'] = true,
	['.'] = true, ['n'] = true, ['N'] = true, ['i'] = true, ['I'] = true, [ESCAPE] = true,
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
	const char *digits = at + is_sign(peek(scanner, at));
	const char *const end = skip_digits(scanner, digits);

	while (end - digits > DECIMAL_EXPONENT_DIGITS && *digits == '0')
		digits++;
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

/* The end of `2026/03/01` or `1/3/2026`, given its first number, or NULL. */
static const char *slashed_date_end(const struct number_scanner *scanner,
				    const struct decimal *first)
{
	const char *const middle = slice_end(first->body);

	if (!digit_follows(scanner, middle, '/'))
		return NULL;
	const char *const last = skip_digits(scanner, middle + 1);

	if (last - middle > 3 || !digit_follows(scanner, last, '/'))
		return NULL;
	const struct slice third = slice_between(last + 1, skip_digits(scanner, last + 1));
	const struct slice year = first->body.len > 2 ? first->body : third;
	const bool is_date = year.len == 4 && MIN(first->body.len, third.len) <= 2 &&
			     (slice_starts_with(year, "19") || slice_starts_with(year, "20"));

	return is_date && !goes_on_as_number(scanner, slice_end(third)) ? slice_end(third) : NULL;
}

/* If a body only opens a hex value, a version or a date, the end of that; else NULL. */
static const char *label_end(const struct number_scanner *scanner, const struct decimal *number)
{
	const char *const at = slice_end(number->body);

	if (number->has_point)
		return number->decimals > 0 ? dotted_end(scanner, at) : NULL;
	if (number->body.len == 1 && number->significand == 0 && hex_end(scanner, at))
		return hex_end(scanner, at);
	return peek(scanner, at) == '/' ? slashed_date_end(scanner, number) :
					  dashed_end(scanner, at);
}

static inline __attribute__((always_inline)) void take_exponent(
	const struct number_scanner *scanner, struct decimal *number)
{
	const char *const at = slice_end(number->body);
	const char next = peek(scanner, at);

	if (is_either_case(next, 'e') || (is_either_case(next, 'd') && number->has_point)) {
		decimal_read_exponent(number, slice_between(at + 1, scanner->end));
	} else if (is_sign(next)) {
		const char *const end = skip_digits(scanner, at + 1);

		if (!is_name_character(peek(scanner, end)) && !digit_follows(scanner, end, '.'))
			decimal_read_bare_exponent(number, slice_between(at, end));
	}
}

static bool has_prefix(const struct number_scanner *scanner, const char *token)
{
	return token != scanner->after_number && is_name_character(token[-1]);
}

static bool has_version_form(const struct decimal *number)
{
	return !number->has_exponent && number->decimals <= MAX_VERSION_DECIMALS;
}

/* Whether the name that runs up to a number leaves it a quantity. */
static bool prefix_allows(const struct number_scanner *scanner, const struct decimal *number)
{
	const char *const last = number->text.ptr - 1;

	if (*last == '_')
		return false;
	if (is_digit(*last) || (last > scanner->start && is_name_character(last[-1]))) {
		const bool is_release = has_version_form(number) && number->decimals <= 2 &&
					islower((unsigned char)*last) && is_letter(last[-1]);

		return number->decimals > 0 && is_digit(number->body.ptr[0]) && !is_release;
	}
	if (is_either_case(*last, 'v') && is_digit(last[1]) && has_version_form(number))
		return false;
	return number->has_point || number->body.len < MIN_SERIAL_DIGITS_AFTER_LETTER;
}

bool ends_in_version_word(struct slice before)
{
	static const char word[] = "version";
	const char *end = slice_end(before);

	while (end > before.ptr && (is_blank(end[-1]) || end[-1] == ':' || end[-1] == '=' ||
				    end[-1] == '"' || end[-1] == '\''))
		end--;
	if ((size_t)(end - before.ptr) < strlen(word) || !is_either_case(end[-1], 'n'))
		return false;
	const char *const start = end - strlen(word);

	return strncasecmp(start, word, strlen(word)) == 0 &&
	       (start == before.ptr || !is_letter(start[-1]));
}

/* 20260301, perhaps with hours and minutes, and then perhaps with seconds and their fraction. */
static bool is_time_stamp(const struct decimal *number)
{
	static const struct {
		int low, high;
	} fields[] = {
		{ 19, 20 }, { 0, 99 }, { 1, 12 }, { 1, 31 }, { 0, 23 }, { 0, 59 }, { 0, 60 }
	};
	const size_t digits = number->body.len - number->decimals - number->has_point;
	const char *const text = number->text.ptr;

	if (digits != TIME_STAMP_DIGITS &&
	    (number->has_point || (digits != DATE_DIGITS && digits != TIME_STAMP_DIGITS - 2)))
		return false;
	for (size_t i = 0; i < digits / 2; i++) {
		const int value = (text[2 * i] - '0') * 10 + (text[2 * i + 1] - '0');

		if (value < fields[i].low || value > fields[i].high)
			return false;
	}
	return !number->has_exponent;
}

static bool has_spare_zero(const struct decimal *number)
{
	return decimal_is_integer(number) && number->body.len > 1 && number->body.ptr[0] == '0';
}

/* The `05` of `12:30:05`. */
static bool is_clock_field(const struct number_scanner *scanner, const struct decimal *number)
{
	const char *const at = number->text.ptr;

	return number->text.len == 2 &&
	       (digit_follows(scanner, at + 2, ':') ||
		(at - scanner->start >= 2 && at[-1] == ':' && is_digit(at[-2])));
}

/* Whether what follows digits that have no point makes them the start of a hash or a serial number,
 * and is not their unit. */
static bool starts_identifier(const struct number_scanner *scanner, const struct decimal *number)
{
	const char *const tail = slice_end(number->text);
	const char *at = tail;
	bool has_letter = false, is_hex = true;

	if ((unsigned char)peek(scanner, at) <= ',')
		return false;
	if (number->has_exponent &&
	    memchr(number->body.ptr, '-', (size_t)(tail - number->body.ptr)))
		return false;
	if (digit_follows(scanner, at, '-') &&
	    goes_on_as_number(scanner, skip_digits(scanner, at + 1)))
		return false;
	for (; is_name_character(peek(scanner, at)) ||
	       (peek(scanner, at) == '-' && is_name_character(peek(scanner, at + 1)));
	     at++) {
		if (has_letter && is_digit(*at))
			return true;
		has_letter |= is_letter(*at);
		is_hex &= isxdigit((unsigned char)*at) != 0;
	}
	return has_letter && (number->body.len >= MIN_SERIAL_DIGITS_BEFORE_LETTER ||
			      (is_hex && at - number->body.ptr >= MIN_HASH_LEN));
}

/* The `rc1` of `1.10rc1`, or the `-beta2` of `1.10-beta2`. */
static bool release_tag_follows(const struct number_scanner *scanner, const char *at)
{
	static const char *const tags[] = { "rc", "alpha", "beta", "dev", "post" };

	at += peek(scanner, at) == '-';
	for (size_t i = 0; is_letter(peek(scanner, at)) && i < ARRAY_LEN(tags); i++)
		if (slice_starts_with(slice_between(at, scanner->end), tags[i]) &&
		    is_digit(peek(scanner, at + strlen(tags[i]))))
			return true;
	return false;
}

static bool is_quantity(const struct number_scanner *scanner, const struct decimal *number)
{
	if (has_prefix(scanner, number->text.ptr) && !prefix_allows(scanner, number))
		return false;
	if (number->body.len - number->decimals >= DATE_DIGITS && is_time_stamp(number))
		return false;
	if (number->has_point)
		return !has_version_form(number) ||
		       !(ends_in_version_word(slice_between(scanner->start, number->text.ptr)) ||
			 release_tag_follows(scanner, slice_end(number->text)));
	if (has_spare_zero(number) && !is_clock_field(scanner, number))
		return false;
	return !starts_identifier(scanner, number);
}

static const char *skip_blanks(const struct number_scanner *scanner, const char *at)
{
	while (is_blank(peek(scanner, at)))
		at++;
	return at;
}

/* The `- 0.5` of `2 - 0.5i`, where blanks part the sign from its digits. */
static bool scan_imaginary(struct number_scanner *scanner, const char *sign, struct decimal *out)
{
	static const char *const units[] = { "i", "j", "im", NULL };

	if (!is_sign(*sign) || !is_blank(peek(scanner, sign + 1)) || sign == scanner->start ||
	    !is_blank(sign[-1]))
		return false;
	const char *const digits = skip_blanks(scanner, sign + 1);

	if (!is_digit(peek(scanner, digits)))
		return false;
	decimal_read_body(out, slice_between(digits, scanner->end));
	take_exponent(scanner, out);
	const struct slice rest = slice_between(slice_end(out->text), scanner->end);

	if (!slice_is_among(slice_leading(rest, is_name_character), units))
		return false;
	out->text = slice_between(sign, rest.ptr);
	out->is_negative = *sign == '-';
	scanner->at = rest.ptr;
	return true;
}

/* Pass the rest of a terminal's escape sequence, such as the `[1;32m` that sets a colour. */
static void skip_escape(struct number_scanner *scanner)
{
	const char *at = scanner->at;

	if (peek(scanner, at) != '[' && peek(scanner, at) != '(')
		return;
	for (at++; peek(scanner, at) >= '0' && peek(scanner, at) <= '?';)
		at++;
	scanner->after_number = scanner->at = at + is_letter(peek(scanner, at));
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

/* Most numbers stand between spaces, and then their digits alone show that they are quantities. */
static bool is_plainly_a_quantity(const struct number_scanner *scanner,
				  const struct decimal *number)
{
	const char *const token = number->text.ptr;

	if ((unsigned char)peek(scanner, slice_end(number->text)) > ' ' ||
	    (token > scanner->start && token[-1] != ' ') ||
	    number->body.len - number->decimals >= DATE_DIGITS)
		return false;
	return number->has_point ? number->decimals > MAX_VERSION_DECIMALS :
				   number->body.ptr[0] != '0';
}

/* Move past the token, or the one byte of text, at the scanner's place.  True if it is a number. */
static bool scan_token(struct number_scanner *scanner, struct decimal *out)
{
	const char *const token = scanner->at++;

	if (!decimal_read_body(out, slice_between(token, scanner->end))) {
		if (*token != ESCAPE)
			return scan_imaginary(scanner, token, out) ||
			       scan_word(scanner, token, out);
		skip_escape(scanner);
		return false;
	}
	if (is_plainly_a_quantity(scanner, out)) {
		scanner->at = slice_end(out->text);
		return true;
	}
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
	return is_quantity(scanner, out);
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

bool parse_quantity(struct decimal *out, struct slice text)
{
	if (!decimal_parse(out, text))
		return false;
	if (out->kind != DECIMAL_FINITE || (out->has_point && out->body.len <= TIME_STAMP_DIGITS))
		return true;
	if (out->has_exponent)
		return out->has_point || is_either_case(*slice_end(out->body), 'e');
	return !has_spare_zero(out) && !is_time_stamp(out);
}
