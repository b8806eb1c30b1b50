#include "regex/scanner.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/utf8.h"

enum { LAST_OCTAL = 0377, LAST_CODE = 0x10ffff, HUGE_NUMBER = 1 << 30 };

void scan_refuse(struct scanner *scanner, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	if (!scanner->refusal)
		scanner->refusal = arena_vprintf(scanner->arena, format, args);
	va_end(args);
	scanner->at += strlen(scanner->at);
}

bool scan_accept(struct scanner *scanner, char byte)
{
	if (*scanner->at != byte)
		return false;
	scanner->at++;
	return true;
}

uint32_t scan_character(struct scanner *scanner)
{
	const struct slice next = { scanner->at, strnlen(scanner->at, UTF8_MAX_BYTES) };
	uint32_t code;
	const size_t len = utf8_decode(next, &code);

	scanner->at += len ? len : 1;
	return len ? code : (unsigned char)next.ptr[0];
}

static bool is_digit_below(char byte, int base)
{
	return byte >= '0' && byte < '0' + base;
}

bool scan_decimal(struct scanner *scanner, size_t *out)
{
	uint64_t number = 0;

	if (!is_digit_below(*scanner->at, 10))
		return false;
	for (; is_digit_below(*scanner->at, 10); scanner->at++)
		number = MIN(number * 10 + (uint64_t)(*scanner->at - '0'), HUGE_NUMBER);
	*out = (size_t)number;
	return true;
}

const char *scan_name(struct scanner *scanner, char end)
{
	const char *start = scanner->at;
	const char *stop = strchr(start, end);

	if (!stop) {
		scan_refuse(scanner, "a name lacks its closing '%c'", end);
		return "";
	}
	scanner->at = stop + 1;
	return arena_string(scanner->arena, slice_between(start, stop));
}

static uint32_t scan_octal_digits(struct scanner *scanner)
{
	uint32_t code = 0;

	for (int i = 0; i < 3 && is_digit_below(*scanner->at, 8); i++)
		code = code * 8 + (uint32_t)(*scanner->at++ - '0');
	if (code > LAST_OCTAL)
		scan_refuse(scanner, "the octal escape \\%o is above \\377", code);
	return code;
}

bool scan_octal(struct scanner *scanner, uint32_t *code)
{
	const char *at = scanner->at;

	if (at[0] != '0' &&
	    !(is_digit_below(at[0], 8) && is_digit_below(at[1], 8) && is_digit_below(at[2], 8)))
		return false;
	*code = scan_octal_digits(scanner);
	return true;
}

bool scan_group_number(struct scanner *scanner, size_t *number)
{
	const char *start = scanner->at;

	*number = 0;
	while (scanner->at < start + 2 && is_digit_below(*scanner->at, 10))
		*number = *number * 10 + (size_t)(*scanner->at++ - '0');
	return scanner->at > start;
}

bool scan_control(struct scanner *scanner, uint32_t *code)
{
	static const char letters[] = "abfnrtv", controls[] = "\a\b\f\n\r\t\v";
	const char *found = *scanner->at ? strchr(letters, *scanner->at) : NULL;

	if (!found)
		return false;
	*code = (uint32_t)controls[found - letters];
	scanner->at++;
	return true;
}

static uint32_t scan_hexadecimal(struct scanner *scanner, char letter, size_t count)
{
	char digits[9] = "";

	for (size_t i = 0; i < count; i++) {
		if (!isxdigit((unsigned char)*scanner->at)) {
			scan_refuse(scanner, "\\%c needs %zu hexadecimal digits", letter, count);
			return 0;
		}
		digits[i] = *scanner->at++;
	}
	const uint32_t code = (uint32_t)strtoul(digits, NULL, 16);

	if (code > LAST_CODE)
		scan_refuse(scanner, "\\%c%s is not a character", letter, digits);
	return code;
}

static uint32_t scan_escaped_character(struct scanner *scanner)
{
	uint32_t code = 0;

	if (!*scanner->at) {
		scan_refuse(scanner, "it ends in a backslash");
		return 0;
	}
	if (scan_control(scanner, &code))
		return code;
	if (is_digit_below(*scanner->at, 8))
		return scan_octal_digits(scanner);
	code = scan_character(scanner);
	if (code == 'x' || code == 'u' || code == 'U')
		return scan_hexadecimal(scanner, (char)code, code == 'x' ? 2 : code == 'u' ? 4 : 8);
	if (code == 'N' && scan_accept(scanner, '{')) {
		scan_name(scanner, '}');
		scanner->unsupported = "\\N{name} is not supported; write the character itself";
	} else if (is_ascii_letter(code) || code == '8' || code == '9') {
		scan_refuse(scanner, "unknown escape \\%c", (char)code);
	}
	return code;
}

struct class_item scan_escape(struct scanner *scanner)
{
	if (*scanner->at && strchr("dDsSwW", *scanner->at))
		return (struct class_item){ .category = *scanner->at++ };
	const uint32_t code = scan_escaped_character(scanner);

	return (struct class_item){ code, code };
}

static struct class_item scan_class_member(struct scanner *scanner)
{
	if (scan_accept(scanner, '\\'))
		return scan_escape(scanner);
	const uint32_t code = scan_character(scanner);

	return (struct class_item){ code, code };
}

void scan_class(struct scanner *scanner, struct regex_node *into)
{
	into->is_negated = scan_accept(scanner, '^');
	while (into->class.len == 0 || !scan_accept(scanner, ']')) {
		const char *start = scanner->at;

		if (!*start) {
			scan_refuse(scanner, "a '[' is not closed");
			return;
		}
		struct class_item item = scan_class_member(scanner);

		if (scanner->at[0] == '-' && scanner->at[1] && scanner->at[1] != ']') {
			scanner->at++;
			const struct class_item end = scan_class_member(scanner);

			if (item.category || end.category || end.first < item.first)
				scan_refuse(scanner, "bad range %.*s",
					    SLICE_ARG(slice_between(start, scanner->at)));
			item.last = end.first;
		}
		scanner->met_non_ascii |= item.last > 0x7f;
		VEC_PUSH(scanner->arena, &into->class, item);
	}
}
