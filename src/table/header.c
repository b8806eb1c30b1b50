#include "table/header.h"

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

size_t header_separators(const char *out[MAX_HEADER_SEPARATORS], struct slice line,
			 const char *split)
{
	static const char *const usual[] = { "\t", ",", ";", "|" };
	size_t count = 0;

	if (split)
		out[count++] = split;
	/* Tabs in a row line columns up; they do not stand round empty cells. */
	for (size_t i = slice_find(line, slice_of("\t\t")) != NULL; i < ARRAY_LEN(usual); i++)
		if (slice_find(without_comment_mark(line), slice_of(usual[i])))
			out[count++] = usual[i];
	out[count++] = BY_WHITE_SPACE;
	return count;
}

struct header_names header_names_of(struct slice line, const char *separator)
{
	const struct fields cells = cells_of(without_comment_mark(line), separator);

	return (struct header_names){ cells, cells.separator.len == 0 };
}

bool header_next_name(struct header_names *names, struct slice *out)
{
	while (fields_next(&names->cells, out)) {
		/* A last separator starts no column. */
		if (out->len == 0 && names->cells.is_done)
			return false;
		if (is_enclosed(*out, '"', '"'))
			*out = (struct slice){ out->ptr + 1, out->len - 2 };
		if (!names->skips_units ||
		    !(is_enclosed(*out, '(', ')') || is_enclosed(*out, '[', ']')))
			return true;
	}
	return false;
}

size_t header_width(struct header_names names)
{
	size_t width = 0;

	for (struct slice name; header_next_name(&names, &name);)
		width++;
	return width;
}

struct slice header_name_over(struct slice header, struct slice row, const char *at)
{
	const struct slice none = { header.ptr, 0 };
	const char *separators[MAX_HEADER_SEPARATORS];
	struct slice name, cell, found = none;
	struct decimal number;
	size_t width = 0;

	header_separators(separators, header, NULL);
	struct header_names names = header_names_of(header, separators[0]);
	struct fields cells = cells_of(row, separators[0]);

	for (; header_next_name(&names, &name); width++) {
		if (!fields_next(&cells, &cell) || decimal_parse(&number, name))
			return none;
		if (at >= cell.ptr && at < slice_end(cell))
			found = name;
	}
	const bool has_more = fields_next(&cells, &cell) && (cell.len > 0 || !cells.is_done);

	return width > 1 && !has_more ? found : none;
}
