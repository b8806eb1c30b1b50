#include "compare/text/header.h"

#include <strings.h>

#include "base/ascii.h"
#include "base/macros.h"
#include "base/utf8.h"
#include "number/decimal.h"

/* "#" and "##" may touch the first name.  The others may not, as "%CPU" is a name. */
static struct slice without_comment_mark(struct slice line)
{
	static const char *const marks[] = { "! FIELDS ", "% ", "%% ", "! ", "// " };
	struct slice rest = trim_left(skip_bom(line));

	line = skip_bom(line);
	while (slice_starts_with(rest, "#"))
		line = rest = trim_left(slice_skip(rest, 1));
	for (size_t i = 0; i < ARRAY_LEN(marks); i++)
		if (slice_starts_with(rest, marks[i]))
			return trim_left(slice_skip(rest, strlen(marks[i])));
	return line;
}

static bool is_enclosed(struct slice cell, char open, char close)
{
	return cell.len >= 2 && cell.ptr[0] == open && cell.ptr[cell.len - 1] == close;
}

/* The next cell that names a column.  Between blanks, "(s)" is the unit of the name before it,
 * unless it is `wanted`; and a last separator starts no column. */
static bool next_name(struct fields *cells, const char *wanted, struct slice *out)
{
	while (fields_next(cells, out)) {
		if (out->len == 0 && cells->is_done)
			return false;
		if (is_enclosed(*out, '"', '"'))
			*out = (struct slice){ out->ptr + 1, out->len - 2 };
		if (cells->separator.len > 0 || slice_is(*out, wanted) ||
		    !(is_enclosed(*out, '(', ')') || is_enclosed(*out, '[', ']')))
			return true;
	}
	return false;
}

static bool find_name(struct layout *out, struct slice line, const char *name,
		      const char *separator)
{
	struct fields cells = cells_of(line, separator);
	struct slice cell;

	*out = (struct layout){ 0 };
	for (; next_name(&cells, name, &cell); out->cells++)
		if (!out->separator && slice_is(cell, name))
			*out = (struct layout){ separator, out->cells, out->cells };
	return out->separator;
}

static bool holds(struct slice line, const char *text)
{
	return slice_find(line, slice_of(text)) != NULL;
}

/* Most rows are soon seen to lack one of the name's letters. */
static bool may_hold(struct slice line, const char *name)
{
	for (; *name; name++)
		if (!memchr(line.ptr, *name, line.len))
			return false;
	return true;
}

bool header_find(struct layout *out, struct slice line, const char *name, const char *split)
{
	static const char *const separators[] = { "\t", ",", ";", "|" };

	if (!may_hold(line, name) || !holds(line, name))
		return false;
	line = without_comment_mark(line);
	if (split && find_name(out, line, name, split))
		return true;
	/* Tabs in a row line columns up; they do not stand round empty cells. */
	for (size_t i = holds(line, "\t\t"); i < ARRAY_LEN(separators); i++)
		if (holds(line, separators[i]) && find_name(out, line, name, separators[i]))
			return true;
	return find_name(out, line, name, BY_WHITE_SPACE);
}

size_t header_width(struct slice line, const char *separator)
{
	struct fields cells = cells_of(without_comment_mark(line), separator);
	struct slice cell;
	size_t width = 0;

	while (next_name(&cells, "", &cell))
		width++;
	return width;
}

bool headers_share_a_name(struct slice a, struct slice b, const char *separator, const char *name)
{
	struct fields a_cells = cells_of(without_comment_mark(a), separator);
	struct slice a_cell, b_cell;

	b = without_comment_mark(b);
	while (next_name(&a_cells, name, &a_cell))
		for (struct fields b_cells = cells_of(b, separator);
		     next_name(&b_cells, name, &b_cell);)
			if (a_cell.len > 0 && slice_equal(a_cell, b_cell) &&
			    !slice_is(a_cell, name))
				return true;
	return false;
}

bool is_warning(struct slice line)
{
	while (line.len > 0 && !is_name_character(line.ptr[0]))
		line = slice_skip(line, 1);
	const size_t len = slice_leading(line, is_name_character).len;

	return (len == strlen("warn") || len == strlen("warning")) &&
	       strncasecmp(line.ptr, "warning", len) == 0;
}

bool is_message(struct slice line, const char *name)
{
	struct fields words = fields_of(without_comment_mark(line), BY_WHITE_SPACE);
	struct decimal number;
	bool follows_name = false;

	for (struct slice word; fields_next(&words, &word);) {
		if (slice_ends_with(word, ":") || slice_ends_with(word, "!") ||
		    slice_is(word, "=") || (follows_name && decimal_parse(&number, word)))
			return true;
		follows_name = slice_is(word, name) && !decimal_parse(&number, word);
	}
	return is_warning(line);
}
