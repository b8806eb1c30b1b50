/* scan.h: the tokens of JSON, for the reader of whole trees, the cursor and the skimmer. */
#ifndef TABLE_JSON_SCAN_H
#define TABLE_JSON_SCAN_H

#include "base/ascii.h"
#include "base/buffer.h"
#include "base/error.h"
#include "number/digits.h"
#include "table/tree.h"

struct json_scanner {
	const char *next, *end;
	const char *start; /* of the text, from which an error's line is counted */
	struct location origin; /* of `start` */
	struct error *err;
};

/* White space as JSON and XML both have it. */
static inline bool is_markup_space(char byte)
{
	return byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r';
}

static inline const char *skip_markup_space(const char *at, const char *end)
{
	while (at < end && is_markup_space(*at))
		at++;
	return at;
}

static inline const char *digits_end(const char *at, const char *end)
{
	for (; end - at >= WORD_BYTES; at += WORD_BYTES) {
		const uint64_t others = non_digits(word_at(at));

		if (others)
			return at + first_marked(others);
	}
	while (at < end && is_digit(*at))
		at++;
	return at;
}

/* The parts of a number.  Each is where the next is, if the number lacks it. */
struct json_number {
	const char *start, *point, *exponent, *end;
};

/* False if no number starts at `at`. */
static inline bool json_number_at(struct json_number *out, const char *at, const char *end)
{
	out->start = at;
	at += at < end && *at == '-';
	if (at == end || !is_digit(*at))
		return false;
	out->point = at = *at == '0' ? at + 1 : digits_end(at, end);
	if (at < end && *at == '.' && (at = digits_end(at + 1, end)) == out->point + 1)
		return false;
	out->exponent = out->end = at;
	if (at == end || (*at | 0x20) != 'e')
		return true;
	at += 1 + (at + 1 < end && is_sign(at[1]));
	out->end = digits_end(at, end);
	return out->end > at;
}

/* The first quote, backslash, control character or byte beyond ASCII; or `end`. */
static inline const char *json_plain_end(const char *at, const char *end)
{
	const uint64_t ones = 0x0101010101010101;

	for (; end - at >= WORD_BYTES; at += WORD_BYTES) {
		const uint64_t word = word_at(at);
		const uint64_t marks = (word | (word - ones * ' ') | ((word ^ ones * '"') - ones) |
					((word ^ ones * '\\') - ones)) &
				       ones * 0x80;

		if (marks)
			return at + first_marked(marks);
	}
	while (at < end && (signed char)*at >= ' ' && *at != '"' && *at != '\\')
		at++;
	return at;
}

static inline bool json_sees(const struct json_scanner *scanner, char byte)
{
	return scanner->next < scanner->end && *scanner->next == byte;
}

static inline bool json_take(struct json_scanner *scanner, char byte)
{
	const bool is_there = json_sees(scanner, byte);

	scanner->next += is_there;
	return is_there;
}

/* Pass a number, or a word such as null.  False if there is none. */
bool json_take_bare_value(struct json_scanner *scanner, enum tree_kind *kind);

/* Pass the string whose quote is next.  `out` is in the text or, if it has escapes, in `room`. */
int json_take_string(struct slice *out, struct json_scanner *scanner, struct buffer *room);

/* Errors at the scanner's place. */
int json_expected(const struct json_scanner *scanner, const char *what);
int json_too_deep(const struct json_scanner *scanner);

#endif
