#include "advise/advice/label.h"

#include "advise/learn/anchor.h"
#include "base/ascii.h"
#include "base/utf8.h"
#include "number/decimal.h"
#include "table/header.h"

enum { LONGEST_LABEL = 40, LONGEST_HEADER = 4096 };

/* Other bytes might not survive a terminal and a config file. */
static bool fits_a_label(char byte)
{
	return is_blank(byte) || (byte > ' ' && byte <= '~' && !is_digit(byte));
}

struct slice label_of(struct slice line)
{
	struct slice label = { line.ptr, 0 };

	for (size_t i = 0; i < MIN(line.len, LONGEST_LABEL) && fits_a_label(line.ptr[i]); i++)
		if (is_letter(line.ptr[i]))
			label.len = i + 1;
	return label;
}

const char *pattern_of_label(struct slice label, struct arena *arena)
{
	struct buffer pattern = { 0 };

	buffer_add_char(&pattern, '^');
	for (size_t i = 0; i < label.len; i++) {
		const size_t start = i;

		while (is_blank(label.ptr[start]) && is_blank(label.ptr[i + 1]))
			i++;
		if (is_blank(label.ptr[i]) && (start == 0 || i > start || label.ptr[i] == '\t'))
			buffer_add_string(&pattern, "\\s+");
		else
			add_as_regex(&pattern, (struct slice){ label.ptr + i, 1 });
	}
	return buffer_finish(&pattern, arena).ptr;
}

static bool is_plain_name(struct slice name)
{
	for (size_t i = 0; i < name.len; i++)
		if (name.ptr[i] < ' ' || name.ptr[i] > '~' || strchr("{}\"", name.ptr[i]))
			return false;
	return name.len > 0 && name.len <= LONGEST_LABEL && is_letter(name.ptr[0]);
}

struct slice column_name(struct slice text, struct slice line, const char *at)
{
	struct slice header, rest;

	slice_cut((struct slice){ text.ptr, MIN(text.len, LONGEST_HEADER) }, '\n', &header, &rest);
	const struct slice name = header_name_over(header, line, at);

	return is_plain_name(name) ? name : (struct slice){ text.ptr, 0 };
}

size_t word_number(struct slice line, const char *at)
{
	const size_t number = word_holding(line, at);

	return number > 1 || fields_count(fields_of(line, BY_WHITE_SPACE)) > 1 ? number : 0;
}
