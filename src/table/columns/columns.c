#include "table/columns/columns.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/ascii.h"
#include "base/file.h"
#include "base/unpack.h"
#include "base/utf8.h"
#include "table/columns/columns_split.h"

enum { BLOCK_BYTES = 64 << 10, MAX_LINE_MB = 64, MAX_TITLE_LINES = 20 };

struct columns_reader {
	const char *name;
	int fd; /* -1 once all is read */
	struct byte_source source; /* of `fd` */
	struct buffer block;
	struct slice rest; /* what is read but not yet split */
	struct field_row row;
	bool row_is_waiting; /* it was read ahead, on opening */
	struct legend *legend;
};

static void stop_reading(struct columns_reader *reader)
{
	if (reader->fd >= 0)
		close(reader->fd);
	reader->fd = -1;
}

static void release(void *object)
{
	struct columns_reader *reader = object;

	stop_reading(reader);
	buffer_release(&reader->block);
	free(reader->row.items);
	free(reader->row.cells.items);
	free(reader->row.parts.items);
}

/* Add a block to what is left.  A small file is closed at once, so many can be
 * read side by side. */
static int refill(struct columns_reader *reader, struct error *err)
{
	struct buffer *block = &reader->block;
	const size_t full = reader->rest.len + MAX((size_t)BLOCK_BYTES, reader->rest.len);

	if (reader->rest.len >= (size_t)MAX_LINE_MB << 20)
		return error_set(err, AT_LINE(reader->name, reader->row.line + 1),
				 "the line is longer than %d MB", MAX_LINE_MB);
	if (reader->rest.len > 0)
		memmove(block->data, reader->rest.ptr, reader->rest.len);
	block->len = reader->rest.len;
	while (reader->fd >= 0 && block->len < full) {
		const size_t wanted = full - block->len;
		const ssize_t count = reader->source.read(
			reader->source.context, buffer_reserve(block, wanted), wanted, err);

		if (count < 0)
			return -1;
		if (count == 0)
			stop_reading(reader);
		block->len += (size_t)count;
	}
	reader->rest = buffer_slice(block);
	return 0;
}

/* Returns 1 with a line less its end, 0 at the end, or -1. */
static int next_line(struct slice *line, struct columns_reader *reader, struct error *err)
{
	for (;;) {
		struct slice after = reader->rest;
		const bool has_line = slice_next_line(&after, line);

		if (reader->fd < 0 || (has_line && slice_ends_with(*line, "\n"))) {
			if (!has_line)
				return 0;
			reader->rest = after;
			break;
		}
		if (refill(reader, err) < 0)
			return -1;
	}
	while (slice_ends_with(*line, "\n") || slice_ends_with(*line, "\r"))
		line->len--;
	if (++reader->row.line == 1)
		*line = skip_bom(*line);
	return 1;
}

/* Read as they stand, both of these would hide rows. */
static int refuse_foreign_text(struct slice line, struct location at, struct error *err)
{
	if (memchr(line.ptr, '\0', line.len))
		return error_set(err, at,
				 "a NUL byte: the file is binary or UTF-16; save it as UTF-8 text");
	if (memchr(line.ptr, '\r', line.len))
		return error_set(err, at,
				 "a CR inside a line; save the file with LF or CRLF line ends");
	return 0;
}

int columns_next(const struct field_row **out, struct columns_reader *reader, struct error *err)
{
	enum line_kind kind = reader->row_is_waiting ? LINE_ROW : LINE_IGNORED;

	reader->row_is_waiting = false;
	*out = NULL;
	while (kind == LINE_IGNORED) {
		struct slice line;
		const int status = next_line(&line, reader, err);
		const struct location at = AT_LINE(reader->name, reader->row.line);

		if (status <= 0)
			return status;
		if (refuse_foreign_text(line, at, err) < 0)
			return -1;
		kind = columns_split(&reader->row, line, reader->legend);
		if (kind == LINE_UNCLOSED_COMMENT)
			return error_set(err, at, "a /* comment is not closed on its line");
	}
	*out = &reader->row;
	return 0;
}

static bool is_legend(const struct field_row *row)
{
	for (size_t i = 0; i < row->len; i++)
		if (row->items[i].kind != FIELD_NUMBER && row->items[i].kind != FIELD_OVERFLOW &&
		    row->items[i].kind != FIELD_SEPARATOR)
			return true;
	return false;
}

static struct field_indexes copy_of(const struct field_indexes *indexes, struct arena *arena)
{
	struct field_indexes copy = { 0 };

	for (size_t i = 0; i < indexes->len; i++)
		VEC_PUSH(arena, &copy, indexes->items[i]);
	return copy;
}

static struct legend *make_legend(const struct field_row *row, struct arena *arena)
{
	struct legend *legend = ARENA_NEW(arena, struct legend);

	legend->names = columns_join_names(row, arena);
	legend->is_comma_separated =
		!row->decimal_comma.ptr && strings_contain(&legend->names, ",");
	legend->row = *row;
	legend->row.items = ARENA_ARRAY(arena, struct column_field, row->len);
	legend->row.capacity = row->len;
	legend->row.cells = copy_of(&row->cells, arena);
	legend->row.parts = copy_of(&row->parts, arena);
	for (size_t i = 0; i < row->len; i++) {
		legend->row.items[i] = row->items[i];
		legend->row.items[i].text = arena_slice(arena, row->items[i].text);
	}
	if (row->decimal_comma.ptr)
		legend->row.decimal_comma = arena_slice(arena, row->decimal_comma);
	return legend;
}

static bool has_numbers_alike(const struct field_row *a, const struct field_row *b)
{
	bool has_number = false;

	if (a->len != b->len)
		return false;
	for (size_t i = 0; i < a->len; i++) {
		if ((a->items[i].kind == FIELD_NUMBER) != (b->items[i].kind == FIELD_NUMBER))
			return false;
		has_number |= a->items[i].kind == FIELD_NUMBER;
	}
	return has_number;
}

static int start(struct columns_reader **out, struct columns_reader state, struct arena *arena,
		 struct error *err)
{
	struct columns_reader *reader = ARENA_NEW(arena, struct columns_reader);
	const struct field_row *row;

	*reader = state;
	arena_defer(arena, release, reader);
	if (columns_next(&row, reader, err) < 0)
		return -1;
	if (row && is_legend(row)) {
		reader->legend = make_legend(row, arena);
		if (columns_next(&row, reader, err) < 0)
			return -1;
		reader->legend->is_data = row && has_numbers_alike(&reader->legend->row, row);
	}
	reader->row_is_waiting = row != NULL;
	*out = reader;
	return 0;
}

int columns_open(struct columns_reader **out, const char *path, const char *name,
		 struct arena *arena, struct error *err)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return error_errno(err, IN_FILE(name), "cannot read");
	return start(out, (struct columns_reader){ name, fd, file_source(fd, name, arena) }, arena,
		     err);
}

int columns_open_text(struct columns_reader **out, struct slice text, const char *name,
		      struct arena *arena, struct error *err)
{
	return start(out, (struct columns_reader){ name, -1, .rest = text }, arena, err);
}

/* One in quotes counts, so that its row is refused and not taken for a title. */
static bool has_number(const struct field_row *row)
{
	for (const struct column_field *field = row->items; field < row->items + row->len; field++)
		if (field->kind == FIELD_NUMBER || field->kind == FIELD_OVERFLOW ||
		    (field->kind == FIELD_QUOTED && is_digit(field->text.ptr[1])))
			return true;
	return false;
}

int columns_pass_titles(struct columns_reader *reader, struct arena *arena, struct error *err)
{
	for (int i = 0; i < MAX_TITLE_LINES && reader->legend && reader->row_is_waiting &&
			!has_number(&reader->row);
	     i++) {
		const struct legend *above = reader->legend;
		const struct field_row *row;

		reader->legend = make_legend(&reader->row, arena);
		reader->legend->above = above;
		reader->row_is_waiting = false;
		if (columns_next(&row, reader, err) < 0)
			return -1;
		reader->row_is_waiting = row != NULL;
	}
	return 0;
}

const struct legend *columns_legend(const struct columns_reader *reader)
{
	return reader->legend;
}

bool legend_find(const struct legend *legend, const char *name, size_t *index)
{
	const size_t len = strlen(name);
	size_t continued = 0;

	for (size_t i = 0; i < legend->names.len; i++) {
		const char *known = legend->names.items[i];

		if (strncmp(known, name, len) != 0 || (known[len] && !columns_is_mark(known[len])))
			continue;
		*index = i;
		if (!known[len])
			return true;
		continued++;
	}
	return continued == 1 && len > 0;
}
