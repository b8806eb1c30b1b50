#include "table/delimited/text_rows.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "base/alloc.h"
#include "base/line_ends.h"
#include "base/machine.h"
#include "base/plural.h"
#include "base/utf8.h"
#include "diff/scan.h"
#include "table/delimited/plain_rows.h"
#include "table/delimited/typed_rows.h"

enum { SNIFFED_BYTES = 4096, MIN_PIECE_BYTES = 1 << 20, MAX_PIECES = 8 };

int text_cursor_init(struct text_cursor *out, struct slice text, const char *path,
		     struct arena *arena, struct error *err)
{
	if (is_utf16(text))
		return error_set(err, IN_FILE(path), "the file is UTF-16; save it as UTF-8");
	if (text.len > 0 && memchr(text.ptr, '\0', MIN(text.len, (size_t)SNIFFED_BYTES)))
		return error_set(
			err, IN_FILE(path),
			"the file holds NUL bytes: it is binary or UTF-16, not UTF-8 text");
	text = skip_bom(text);
	if (text.len > 0 && !memchr(text.ptr, '\n', text.len))
		text = normalized(text, arena);
	*out = (struct text_cursor){ text, 1 };
	return 0;
}

static struct slice skip_line(struct text_cursor *cursor)
{
	struct slice line = { "", 0 };

	slice_next_line(&cursor->rest, &line);
	cursor->line++;
	return line;
}

static void skip_row(struct text_cursor *cursor, const struct split *split)
{
	cursor->rest = slice_between(split->next, slice_end(cursor->rest));
	cursor->line += 1 + split->inner_lines;
}

bool text_cursor_find_row(struct text_cursor *cursor, const struct dialect *dialect)
{
	while (cursor->rest.len > 0 && is_skipped_line(cursor->rest, dialect))
		skip_line(cursor);
	return cursor->rest.len > 0;
}

enum split_fault text_cursor_take_row(struct row_fields *out, struct text_cursor *cursor,
				      char delimiter, struct arena *arena)
{
	struct buffer scratch = { 0 };

	out->len = split_count(cursor->rest, delimiter).count;
	out->items = ARENA_ARRAY(arena, struct slice, out->len);
	const struct split split =
		split_row(cursor->rest, delimiter, out->items, out->len, &scratch);

	for (size_t i = 0; i < out->len; i++)
		out->items[i] = arena_slice(arena, out->items[i]);
	buffer_release(&scratch);
	skip_row(cursor, &split);
	return split.fault;
}

/* A stretch of the text, searched on a thread of its own.  It is a guess that it starts with a row
 * and not inside quotes, which the piece before it confirms by ending there. */
struct piece {
	const struct table *table;
	row_check *check;
	const struct row_types *types; /* or NULL */
	const char *start, *limit; /* its rows start between these */
	struct text_cursor cursor; /* lines count from 0 */
	struct text_rows rows;
	int result;
	struct error err;
};

static const char *surplus_hint(const struct split *split, size_t expected, struct slice text,
				char delimiter)
{
	const struct slice row = trim_blanks(slice_chomp(slice_between(text.ptr, split->next)));

	if (split->count < expected)
		return "";
	if (row.len > 0 && row.ptr[row.len - 1] == delimiter)
		return "; it ends in a separator, and the rows above it do not";
	return delimiter == ',' ? "; a comma in a cell, such as a decimal comma, needs quotes" : "";
}

static int check_split(const struct piece *piece, const struct split *split,
		       const struct slice *fields, struct slice text, struct error *err)
{
	const size_t expected = piece->rows.field_count;

	if (split->fault)
		return error_set(err, NOWHERE, "%s", split_fault_text(split->fault));
	if (split->count != expected)
		return error_set(
			err, NOWHERE, "the row has %zu cell%s, but the table has %zu column%s%s",
			split->count, plural(split->count), expected, plural(expected),
			surplus_hint(split, expected, text, piece->rows.dialect.delimiter));
	return piece->check ? piece->check(piece->table, fields, text, err) : 0;
}

/* Growing the array in small pages would take as long as the search, so start with huge ones, and
 * as many as the first lines of `text` suggest. */
static void make_room_for_rows(struct text_rows *rows, struct slice text)
{
	enum { HUGE_PAGE = 2 << 20, MAX_PAGES = 256, SAMPLE = 1 << 14 };

	if (text.len < MIN_PIECE_BYTES)
		return;
	const size_t expected =
		count_newlines((struct slice){ text.ptr, SAMPLE }) * (text.len / SAMPLE);
	const size_t pages = expected * sizeof(*rows->starts.items) * 5 / 4 / HUGE_PAGE;
	const size_t size = MIN(pages + 1, (size_t)MAX_PAGES) * HUGE_PAGE;

	rows->starts.items = must_have(aligned_alloc(HUGE_PAGE, size));
	rows->starts.capacity = size / sizeof(*rows->starts.items);
#ifdef MADV_HUGEPAGE
	madvise(rows->starts.items, size, MADV_HUGEPAGE);
#endif
}

static void skip_plain_rows(struct text_rows *rows, struct text_cursor *cursor,
			    const struct piece *piece)
{
#ifdef __x86_64__
	const char **const starts = rows->starts.items + rows->starts.len;
	const size_t room = rows->starts.capacity - rows->starts.len;
	const size_t count =
		piece->types ?
			take_typed_rows(starts, room, &cursor->rest, piece->limit, piece->types) :
			take_plain_rows(starts, room, &cursor->rest, piece->limit,
					rows->dialect.delimiter, rows->field_count);

	rows->starts.len += count;
	cursor->line += count;
#else
	(void)rows;
	(void)cursor;
	(void)piece;
#endif
}

/* With a delimiter between each two columns, a line may be a row of masked cells. */
static bool is_empty_row(struct slice text, const struct text_rows *rows)
{
	return rows->dialect.skips_empty_rows &&
	       split_count(text, rows->dialect.delimiter).count == rows->field_count;
}

/* Writers do not quote a first cell that starts with #, so a comment may be a row. */
static bool is_row_with_hash(struct slice text, const struct piece *piece, struct slice *fields,
			     struct buffer *scratch)
{
	struct slice line;
	struct error not_a_row;

	if (!piece->check || !slice_next_line(&text, &line) || trim(line).len <= strlen("#"))
		return false;
	const struct split split = split_row(line, piece->rows.dialect.delimiter, fields,
					     piece->rows.field_count, scratch);

	return check_split(piece, &split, fields, line, &not_a_row) == 0;
}

static void search_piece(void *context, size_t index)
{
	struct piece *const shared = (struct piece *)context + index;
	struct text_rows rows = shared->rows;
	struct text_cursor cursor = shared->cursor;
	struct slice *const fields = xcalloc(rows.field_count, sizeof(*fields));
	const char delimiter = rows.dialect.delimiter;
	struct buffer scratch = { 0 };
	const bool has_fast_path =
		shared->check ? shared->types != NULL : delimiter != ' ' && has_avx2();
	bool has_jumped = true;

	/* The first piece's array takes in the others. */
	make_room_for_rows(&rows, index == 0 ? cursor.rest :
					       slice_between(cursor.rest.ptr, shared->limit));
	while (cursor.rest.ptr < shared->limit) {
		/* To leave out what may be a row would hide it from every check. */
		if (is_skipped_line(cursor.rest, &rows.dialect) &&
		    !is_row_with_hash(cursor.rest, shared, fields, &scratch)) {
			if (!is_empty_row(cursor.rest, &rows)) {
				skip_line(&cursor);
				has_jumped = true;
				continue;
			}
			rows.empty_rows++;
		}
		const struct split split = shared->check ? split_row(cursor.rest, delimiter, fields,
								     rows.field_count, &scratch) :
							   split_count(cursor.rest, delimiter);

		if (check_split(shared, &split, fields, cursor.rest, &shared->err) < 0) {
			shared->result = -1;
			break;
		}
		if (has_jumped)
			VEC_PUSH(NULL, &rows.jumps,
				 (struct line_jump){ rows.starts.len, cursor.line });
		VEC_PUSH(NULL, &rows.starts, cursor.rest.ptr);
		has_jumped = split.inner_lines > 0;
		skip_row(&cursor, &split);
		if (has_fast_path && !has_jumped)
			skip_plain_rows(&rows, &cursor, shared);
	}
	shared->rows = rows;
	shared->cursor = cursor;
	buffer_release(&scratch);
	free(fields);
}

static void release_rows(void *object)
{
	struct text_rows *const rows = object;

	free(rows->starts.items);
	free(rows->jumps.items);
}

static void append_rows(struct text_rows *rows, struct text_rows *more, unsigned long first_line)
{
	for (size_t i = 0; i < more->jumps.len; i++) {
		const struct line_jump jump = { rows->starts.len + more->jumps.items[i].row,
						first_line + more->jumps.items[i].line };

		VEC_PUSH(NULL, &rows->jumps, jump);
	}
	if (!rows->starts.items) {
		rows->starts = more->starts;
		more->starts.items = NULL;
	} else if (more->starts.len > 0) {
		VEC_RESERVE(NULL, &rows->starts, more->starts.len);
		memcpy(rows->starts.items + rows->starts.len, more->starts.items,
		       more->starts.len * sizeof(*more->starts.items));
		rows->starts.len += more->starts.len;
	}
	rows->empty_rows += more->empty_rows;
}

static struct piece piece_between(const struct piece *model, const char *start, const char *limit)
{
	struct piece piece = *model;

	piece.start = start;
	piece.limit = limit;
	piece.cursor.rest = slice_between(start, model->rows.end);
	return piece;
}

static size_t cut_pieces(struct piece *pieces, const struct piece *model, struct slice text)
{
	const size_t most = MIN(text.len / MIN_PIECE_BYTES, (size_t)MAX_PIECES);
	const size_t count = most > 1 ? MIN(most, usable_cores()) : 1;

	for (size_t i = 0; i < count; i++) {
		struct slice after = slice_skip(text, text.len / (count - i)), line;

		slice_next_line(&after, &line);
		pieces[i] = piece_between(model, text.ptr, after.ptr);
		text = after;
	}
	return count;
}

struct text_rows *text_rows_find(struct table *table, struct text_cursor body,
				 struct dialect dialect, row_check *check, struct arena *arena,
				 struct error *err)
{
	const struct piece model = {
		table, check, check ? row_types_of(table, dialect.delimiter, arena) : NULL,
		.rows = { dialect, table->column_count, slice_end(body.rest) }
	};
	struct text_rows *const rows = ARENA_NEW(arena, struct text_rows);
	struct piece pieces[MAX_PIECES];
	const size_t count = cut_pieces(pieces, &model, body.rest);
	int result = 0;

	*rows = model.rows;
	arena_defer(arena, release_rows, rows);
	run_in_parallel(search_piece, pieces, count);
	for (struct piece *piece = pieces; piece < pieces + count; piece++) {
		if (result == 0 && piece->start != body.rest.ptr) {
			release_rows(&piece->rows);
			*piece = piece_between(&model, body.rest.ptr, piece->limit);
			search_piece(piece, 0);
		}
		if (result == 0) {
			append_rows(rows, &piece->rows, body.line);
			body = (struct text_cursor){ piece->cursor.rest,
						     body.line + piece->cursor.line };
			if (piece->result < 0)
				result = error_set(err, AT_LINE(table->path, body.line), "%s",
						   piece->err.message);
		}
		release_rows(&piece->rows);
	}
	if (result == 0 && rows->starts.len > TABLE_MAX_ROWS)
		result = error_set(err, IN_FILE(table->path), "more than %d rows", TABLE_MAX_ROWS);
	table->text = rows;
	table->row_count = rows->starts.len;
	return result == 0 ? rows : NULL;
}

unsigned long text_rows_line(const struct text_rows *rows, size_t row)
{
	size_t low = 0, high = rows->jumps.len;

	while (high - low > 1) {
		const size_t middle = low + (high - low) / 2;

		if (rows->jumps.items[middle].row <= row)
			low = middle;
		else
			high = middle;
	}
	return rows->jumps.items[low].line + (row - rows->jumps.items[low].row);
}
