#include "table/columns/columns_split.h"

#include <ctype.h>
#include <math.h>

#include "base/ascii.h"
#include "number/decimal.h"

enum { GROUPED_BYTES = 64 };

enum byte_class { BYTE_OTHER, BYTE_BLANK, BYTE_SEPARATOR, BYTE_MARK };

static const unsigned char classes[256] = {
	[' '] = BYTE_BLANK,	['\t'] = BYTE_BLANK,	['\v'] = BYTE_BLANK,	['\f'] = BYTE_BLANK,
	[','] = BYTE_SEPARATOR, [';'] = BYTE_SEPARATOR, ['|'] = BYTE_SEPARATOR, ['?'] = BYTE_MARK,
	['/'] = BYTE_MARK,	['!'] = BYTE_MARK,	['&'] = BYTE_MARK,	['*'] = BYTE_MARK,
	['{'] = BYTE_MARK,	['}'] = BYTE_MARK,	['['] = BYTE_MARK,	[']'] = BYTE_MARK,
	['('] = BYTE_MARK,	[')'] = BYTE_MARK,	['%'] = BYTE_MARK,	['='] = BYTE_MARK,
	['^'] = BYTE_MARK,	[':'] = BYTE_MARK,	['<'] = BYTE_MARK,	['>'] = BYTE_MARK,
	['.'] = BYTE_MARK,	['+'] = BYTE_MARK,	['-'] = BYTE_MARK,	['\\'] = BYTE_MARK,
	['`'] = BYTE_MARK,
};

static enum byte_class class_of(char byte)
{
	return classes[(unsigned char)byte];
}

bool columns_is_mark(char byte)
{
	return class_of(byte) >= BYTE_SEPARATOR;
}

static bool has_digit_at(struct slice text, size_t index)
{
	return index < text.len && is_digit(text.ptr[index]);
}

static size_t word_len(struct slice text)
{
	size_t len = 0;

	while (len < text.len && class_of(text.ptr[len]) == BYTE_OTHER)
		len++;
	return len;
}

/* Fortran leaves out the letter of a three-digit exponent: 1.0-100. */
static bool is_bare_exponent(struct slice rest)
{
	return is_sign(rest.ptr[0]) && has_digit_at(rest, 1) && has_digit_at(rest, 2) &&
	       has_digit_at(rest, 3) &&
	       (rest.len == 4 || !(is_digit(rest.ptr[4]) || rest.ptr[4] == '.'));
}

/* Whether `rest` goes on with a number that we cannot read, of which `number` is only the start:
 * 1e99999, 0x1p3, 1.#INF, or one with its digits in groups. */
static bool runs_on(const struct decimal *number, struct slice rest)
{
	static const char *const joints[] = { "'", "_", "\u00a0", "\u2009", "\u202f" };
	const int next = tolower((unsigned char)rest.ptr[0]);

	if (number->kind != DECIMAL_FINITE)
		return class_of(rest.ptr[0]) == BYTE_OTHER;
	if (next == 'e' || next == 'd')
		return !number->has_exponent &&
		       has_digit_at(rest, rest.len > 1 && is_sign(rest.ptr[1]) ? 2 : 1);
	if (next == 'x' || next == '#')
		return slice_is(number->body, next == 'x' ? "0" : "1.") && rest.len > 1 &&
		       isalnum((unsigned char)rest.ptr[1]);
	for (size_t i = 0; i < ARRAY_LEN(joints); i++)
		if (slice_starts_with(rest, joints[i]) && has_digit_at(rest, strlen(joints[i])))
			return true;
	return false;
}

static bool read_number(struct column_field *out, struct slice text)
{
	struct decimal number;
	const size_t len = decimal_read(&number, text);

	if (len == 0)
		return false;
	if (len < text.len && class_of(text.ptr[len]) != BYTE_BLANK) {
		const struct slice rest = slice_skip(text, len);

		if (runs_on(&number, rest)) {
			*out = (struct column_field){ { text.ptr, len + word_len(rest) },
						      0,
						      FIELD_WORD };
			return true;
		}
		if (number.has_point && !number.has_exponent && is_bare_exponent(rest))
			decimal_read_exponent(&number, rest);
	}
	*out = (struct column_field){ number.text, decimal_to_double(&number), FIELD_NUMBER };
	if (isinf(out->number) && number.kind == DECIMAL_FINITE)
		out->kind = FIELD_OVERFLOW;
	return true;
}

/* Read 1'000 as C++ does, in place of the word that it was taken for. */
static void read_grouped_number(struct column_field *field, struct slice text)
{
	char digits[GROUPED_BYTES];
	size_t ends[GROUPED_BYTES], len = 0;
	struct column_field number;

	for (size_t i = 0; i < text.len && len < GROUPED_BYTES; i++) {
		if (text.ptr[i] == '\'' && i > 0 && is_digit(text.ptr[i - 1]) &&
		    has_digit_at(text, i + 1))
			continue;
		digits[len] = text.ptr[i];
		ends[len++] = i + 1;
	}
	if (read_number(&number, (struct slice){ digits, len }) && number.kind == FIELD_NUMBER &&
	    number.text.len < GROUPED_BYTES)
		*field = (struct column_field){ { text.ptr, ends[number.text.len - 1] },
						number.number,
						FIELD_NUMBER };
}

static size_t mark_len(struct slice text)
{
	static const char pairs[][3] = {
		"::", "++", "--", "->", "<<", ">>", "<=", ">=", "==", "!=",
		"&&", "||", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="
	};

	for (size_t i = 0; i < ARRAY_LEN(pairs) && text.len > 1 && columns_is_mark(text.ptr[1]);
	     i++)
		if (memcmp(text.ptr, pairs[i], 2) == 0)
			return 2;
	return 1;
}

size_t columns_quoted_len(struct slice text)
{
	if (text.ptr[0] != '"' && text.ptr[0] != '\'')
		return 0;
	for (size_t len = 1; len < text.len && text.ptr[len] != '\n'; len++) {
		if (text.ptr[len] == text.ptr[0])
			return len + 1;
		if (text.ptr[len] == '\\' && len + 1 < text.len && text.ptr[len + 1] != '\n')
			len++;
	}
	return 0;
}

static struct column_field read_text(struct slice text)
{
	const enum byte_class class = class_of(text.ptr[0]);
	struct column_field field = { text, 0, FIELD_QUOTED };

	if (class == BYTE_OTHER) {
		field.text.len = columns_quoted_len(text);
		if (field.text.len == 0)
			field = (struct column_field){ { text.ptr, word_len(text) },
						       0,
						       FIELD_WORD };
	} else {
		field.text.len = mark_len(text);
		field.kind = class == BYTE_SEPARATOR && field.text.len == 1 ? FIELD_SEPARATOR :
									      FIELD_MARK;
	}
	return field;
}

static bool touches(const struct column_field *field, const struct column_field *next)
{
	return slice_end(field->text) == next->text.ptr;
}

static bool is_comma(const struct column_field *field)
{
	return field->kind == FIELD_SEPARATOR && field->text.ptr[0] == ',';
}

static bool has_point(const struct column_field *field)
{
	return memchr(field->text.ptr, '.', field->text.len) != NULL;
}

/* Whether the comma at `index` stands as it would in 1,5 or 1.234,5 or 1,234.5. */
static bool could_be_in_a_number(const struct field_row *row, size_t index)
{
	if (index == 0 || index + 1 == row->len)
		return false;
	const struct column_field *comma = &row->items[index], *left = comma - 1,
				  *right = comma + 1;

	return left->kind == FIELD_NUMBER && right->kind == FIELD_NUMBER && touches(left, comma) &&
	       touches(comma, right) && is_digit(comma->text.ptr[-1]) &&
	       is_digit(right->text.ptr[0]) && !(has_point(left) && has_point(right)) &&
	       !(index + 2 < row->len && is_comma(right + 1)) &&
	       !(index >= 2 && left[-1].kind == FIELD_MARK && strchr("([{", left[-1].text.ptr[0]));
}

/* Commas are taken for decimal ones if every one could be, and something says that they do not
 * separate: the row has other fields, or the legend has no comma, or a zero follows (1,05). */
static void look_for_decimal_commas(struct field_row *row, const struct legend *legend)
{
	size_t first = 0;

	for (size_t i = row->len; i-- > 0;) {
		if (!is_comma(&row->items[i]))
			continue;
		if (!could_be_in_a_number(row, i))
			return;
		first = i;
	}
	if (first == 0 || (legend && legend->is_comma_separated))
		return;
	const struct column_field *left = &row->items[first - 1], *right = &row->items[first + 1];

	if (row->len == 3 && !legend) {
		if (has_point(left) || has_point(right))
			return;
		row->is_ambiguous = right->text.ptr[0] != '0' || !has_digit_at(right->text, 1);
		if (row->is_ambiguous)
			return;
	}
	row->decimal_comma = slice_between(left->text.ptr, slice_end(right->text));
	row->decimal_comma_at = first - 1;
}

/* After other text, and with no end, it is more likely a path with a wildcard. */
static bool starts_block_comment(struct slice line, struct slice rest, bool *has_no_end)
{
	if (!slice_starts_with(rest, "/*"))
		return false;
	if (rest.ptr == line.ptr || class_of(rest.ptr[-1]) == BYTE_BLANK)
		return true;
	*has_no_end = *has_no_end || !slice_find(slice_skip(rest, 2), slice_of("*/"));
	return !*has_no_end;
}

enum line_kind columns_split(struct field_row *row, struct slice line, const struct legend *legend)
{
	const char *const end = slice_end(line);
	bool has_no_end = false; /* of a comment, in the rest of the line */
	bool has_text = false, has_tab_for_each = true;
	size_t separators = 0;
	unsigned tabs = 0;

	row->len = row->cells.len = row->parts.len = 0;
	row->decimal_comma = (struct slice){ 0 };
	row->decimal_comma_at = SIZE_MAX;
	row->is_ambiguous = false;
	for (const char *at = line.ptr; at < end;) {
		if (class_of(*at) == BYTE_BLANK) {
			tabs += *at++ == '\t';
			continue;
		}
		const struct slice rest = slice_between(at, end);
		const bool is_operator =
			at > line.ptr && class_of(at[-1]) == BYTE_OTHER && is_sign(*at);

		VEC_RESERVE(NULL, row, 1);
		struct column_field *field = &row->items[row->len];

		if (is_operator || !read_number(field, rest)) {
			if (*at == '#' || slice_starts_with(rest, "//")) {
				break;
			}
			if (starts_block_comment(line, rest, &has_no_end)) {
				at = slice_find(slice_skip(rest, 2), slice_of("*/"));
				if (!at)
					return LINE_UNCLOSED_COMMENT;
				at += 2;
				continue;
			}
			*field = read_text(rest);
			separators += field->kind == FIELD_SEPARATOR;
		} else if (field->kind == FIELD_WORD) {
			read_grouped_number(field, rest);
		}
		has_text |= field->kind != FIELD_NUMBER;
		field->tabs = tabs;
		has_tab_for_each &= tabs == row->len;
		at += field->text.len;
		row->len++;
	}
	row->tabs = tabs;
	row->has_other_cells = separators > 0 || (tabs > 0 && !has_tab_for_each);
	if (separators == row->len)
		return LINE_IGNORED;
	if (has_text)
		columns_index_cells(row);
	if (separators > 0)
		look_for_decimal_commas(row, legend);
	return LINE_ROW;
}
