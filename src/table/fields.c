#include "table/fields.h"

#include "base/utf8.h"

struct fields fields_of(struct slice line, const char *separator)
{
	return (struct fields){
		.rest = line,
		.separator = slice_of(strcmp(separator, BY_WHITE_SPACE) == 0 ? "" : separator),
	};
}

/* How many bytes at the start of the next field cannot end it. */
static size_t quoted_len(const struct fields *fields)
{
	if (!fields->heeds_quotes)
		return 0;
	const char *at = fields->rest.ptr, *const end = slice_end(fields->rest);
	const char *closed = at;

	while (at < end && *at == ' ')
		at++;
	/* A doubled quote reads as two quoted pieces in a row. */
	while (at < end && *at == '"' && (at = memchr(at + 1, '"', (size_t)(end - at) - 1)))
		closed = ++at;
	return (size_t)(closed - fields->rest.ptr);
}

static bool starts_with_white_space(struct slice text)
{
	const unsigned char first = (unsigned char)text.ptr[0];

	return (first <= ' ' || first > '~') && white_space_len(text) > 0;
}

static bool next_word(struct fields *fields, struct slice *out)
{
	fields->rest = trim_left(fields->rest);
	size_t len = quoted_len(fields);

	while (len < fields->rest.len && !starts_with_white_space(slice_skip(fields->rest, len)))
		len++;
	*out = (struct slice){ fields->rest.ptr, len };
	fields->rest = slice_skip(fields->rest, len);
	return len > 0;
}

bool fields_next(struct fields *fields, struct slice *out)
{
	if (fields->separator.len == 0)
		return next_word(fields, out);
	if (fields->is_done)
		return false;
	const char *const end = slice_end(fields->rest);
	const char *const found =
		slice_find(slice_skip(fields->rest, quoted_len(fields)), fields->separator);

	*out = trim(slice_between(fields->rest.ptr, found ? found : end));
	fields->rest = slice_between(found ? found + fields->separator.len : end, end);
	fields->is_done = !found;
	return true;
}

size_t fields_count(struct fields fields)
{
	struct slice field;
	size_t count = 0;

	while (fields_next(&fields, &field))
		count++;
	return count;
}

size_t word_holding(struct slice line, const char *at)
{
	return fields_count(fields_of(slice_between(line.ptr, at + 1), BY_WHITE_SPACE));
}

struct fields cells_of(struct slice line, const char *separator)
{
	struct fields cells = fields_of(line, separator);

	cells.heeds_quotes = true;
	return cells;
}
