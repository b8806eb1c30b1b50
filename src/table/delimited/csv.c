#include "table/delimited/csv.h"

#include "base/utf8.h"
#include "table/delimited/text_rows.h"

enum { SAMPLED_ROWS = 64, ROWS_SEARCHED_FOR_COMMAS = 1000 };

/* What the first rows look like under one delimiter. */
struct sample {
	size_t width; /* the commonest number of fields; of equally common ones, the latest */
	size_t rows;
};

static struct sample sample_rows(struct text_cursor cursor, char delimiter)
{
	const struct dialect dialect = { delimiter, .has_comments = true,
					 .skips_empty_rows = true };
	size_t widths[SAMPLED_ROWS];
	struct sample best = { 1, 0 };

	for (size_t count = 0; count < SAMPLED_ROWS && text_cursor_find_row(&cursor, &dialect);
	     count++) {
		const struct split split = split_count(cursor.rest, delimiter);
		size_t rows = 0;

		if (split.fault)
			break;
		widths[count] = split.count;
		for (size_t i = 0; i <= count; i++)
			rows += widths[i] == split.count;
		if (rows >= best.rows)
			best = (struct sample){ split.count, rows };
		cursor.rest = slice_between(split.next, slice_end(cursor.rest));
	}
	return best;
}

/* A comma comes last, since the numbers between semicolons or tabs may hold decimal commas. */
static char choose_delimiter(struct text_cursor cursor)
{
	size_t max_rows = 0;
	char chosen = ',';

	for (const char *candidate = ";\t,"; *candidate; candidate++) {
		const struct sample sample = sample_rows(cursor, *candidate);

		if (sample.width > 1 && sample.rows > max_rows) {
			max_rows = sample.rows;
			chosen = *candidate;
		}
	}
	return chosen;
}

/* Excel's first line "sep=;". */
static char take_declared_delimiter(struct text_cursor *cursor)
{
	struct slice rest = cursor->rest, line;

	if (!slice_next_line(&rest, &line) || !slice_starts_with(line, "sep=") ||
	    slice_chomp(line).len != strlen("sep=;") || !strchr(",;\t|", line.ptr[4]))
		return 0;
	*cursor = (struct text_cursor){ rest, cursor->line + 1 };
	return line.ptr[4];
}

struct cell_counts {
	size_t filled, numbers;
};

static struct cell_counts count_cells(const struct row_fields *row, char delimiter)
{
	struct cell_counts counts = { 0 };
	struct decimal decimal;

	for (size_t i = 0; i < row->len; i++) {
		counts.filled += row->items[i].len > 0;
		counts.numbers += decimal_parse(&decimal, row->items[i]) ||
				  (delimiter != ',' && has_decimal_comma(row->items[i]));
	}
	return counts;
}

/* One row of the file's head. */
struct head_row {
	struct text_cursor above; /* before any empty rows that lead up to it */
	struct text_cursor before, after;
	struct row_fields fields;
	struct cell_counts counts;
	enum split_fault fault;
	bool is_widened; /* by an empty name, for the separator that ends the rows */
};

static bool take_head_row(struct head_row *out, struct text_cursor cursor,
			  const struct dialect *dialect, struct arena *arena)
{
	out->above = cursor;
	out->is_widened = false;
	if (!text_cursor_find_row(&cursor, dialect))
		return false;
	out->before = cursor;
	out->fault = text_cursor_take_row(&out->fields, &cursor, dialect->delimiter, arena);
	out->after = cursor;
	out->counts = count_cells(&out->fields, dialect->delimiter);
	return true;
}

/* Some programs end each row with a separator but not the names, and others the reverse. */
static void fit_names(struct head_row *row, size_t width, const struct dialect *dialect,
		      struct arena *arena)
{
	struct row_fields *const names = &row->fields;
	struct head_row next;

	if (row->fault || row->counts.numbers == row->counts.filled ||
	    slice_starts_with(row->before.rest, "#"))
		return;
	if (names->len == width + 1 && names->items[width].len == 0 &&
	    row->counts.filled == width) {
		names->len--;
	} else if (names->len + 1 == width && take_head_row(&next, row->after, dialect, arena) &&
		   next.fields.len == width && next.fields.items[width - 1].len == 0 &&
		   (names->len > 1 || next.counts.numbers > 0)) {
		names->items = memcpy(ARENA_ARRAY(arena, struct slice, width), names->items,
				      names->len * sizeof(*names->items));
		names->items[names->len++] = slice_of("");
		row->is_widened = true;
	}
}

/* A spreadsheet pads a title with empty cells. */
static bool may_be_title(const struct head_row *row, size_t width)
{
	if (row->is_widened)
		return false;
	return row->fields.len != width ||
	       (width > 1 && row->counts.filled == 1 && row->fields.items[0].len > 0 &&
		row->counts.numbers == 0);
}

static void add_title_line(struct buffer *title, const struct head_row *row, char delimiter)
{
	struct slice line = slice_chomp(slice_between(row->before.rest.ptr, row->after.rest.ptr));

	if (row->counts.filled == 1 && row->fields.items[0].len > 0 && !row->fault)
		line = row->fields.items[0];
	while (line.len > 0 && line.ptr[line.len - 1] == delimiter)
		line.len--;
	if (title->len > 0)
		buffer_add_char(title, '\n');
	buffer_add(title, line);
}

/* Move `first` past the lines of a title, and keep them as metadata.  They are one only if names
 * follow them or if they are all comments; else they are more likely rows that are ragged. */
static void take_title(struct head_row *first, struct tree *meta, const struct dialect *dialect,
		       struct arena *arena)
{
	const size_t width = sample_rows(first->before, dialect->delimiter).width;

	fit_names(first, width, dialect, arena);
	struct head_row row = *first;
	struct buffer title = { 0 };
	bool is_all_comments = true, has_more = true;

	while (has_more && may_be_title(&row, width) &&
	       (width > 1 || slice_starts_with(row.before.rest, "#"))) {
		is_all_comments &= slice_starts_with(row.before.rest, "#");
		add_title_line(&title, &row, dialect->delimiter);
		has_more = take_head_row(&row, row.after, dialect, arena);
		if (has_more)
			fit_names(&row, width, dialect, arena);
	}
	if (has_more && title.len > 0 && (is_all_comments || row.counts.numbers == 0)) {
		tree_set(arena, meta, "title",
			 tree_new_scalar(arena, TREE_STRING, buffer_slice(&title)));
		*first = row;
	}
	buffer_release(&title);
}

int name_untyped_columns(struct table *table, const struct slice *names, size_t count,
			 struct arena *arena, struct error *err)
{
	struct map taken = { 0 };

	table->columns = ARENA_ARRAY(arena, struct column, count);
	table->column_count = count;
	for (size_t i = 0; i < count; i++) {
		const char *name = names && names[i].len > 0 ? arena_string(arena, names[i]) :
							       arena_printf(arena, "%zu", i + 1);

		while (!map_add(arena, &taken, slice_of(name)))
			name = arena_printf(arena, "%s (%zu)", name, i + 1);
		table->columns[i] = (struct column){ name, DATATYPE_ANY, .unit = "" };
	}
	return table_index_names(table, IN_FILE(table->path), arena, err);
}

/* A spreadsheet saves columns that were once used, with no name and no cell. */
static int drop_empty_last_columns(struct table *table, const struct head_row *header,
				   struct arena *arena, struct error *err)
{
	const struct row_fields *const names = &header->fields;
	size_t used = names->len;
	struct row row;

	while (used > 1 && names->items[used - 1].len == 0)
		used--;
	row_init(&row, table);
	for (size_t i = 0; i < table->row_count && used < names->len; i++) {
		row_load(&row, i);
		for (size_t column = used; column < names->len; column++)
			if (row.fields[column].len > 0)
				used = column + 1;
	}
	row_release(&row);
	if (used == names->len && header->is_widened)
		return error_set(
			err, table_row_location(table, row.index),
			"the row has %zu cells, but the table has %zu names; the rows above it end in a separator",
			used, used - 1);
	if (used == names->len)
		return 0;
	table->column_count = used;
	return table_index_names(table, IN_FILE(table->path), arena, err);
}

/* A number with a comma or a point in it, and where it is. */
struct example {
	const char *text;
	size_t row;
};

struct decimal_marks {
	struct example comma, sure_comma, point;
};

/* Whether "1,234" might be a thousand and more. */
static bool may_group_thousands(struct slice text)
{
	struct slice whole, fraction;

	slice_cut(text, ',', &whole, &fraction);
	if (!is_digit(*whole.ptr))
		whole = slice_skip(whole, 1);
	return whole.len <= 3 && *whole.ptr != '0' && fraction.len == 3 &&
	       is_digit(fraction.ptr[1]);
}

static void note_decimal_mark(struct decimal_marks *marks, struct slice field, size_t row,
			      struct arena *arena)
{
	struct decimal decimal;

	if (!marks->point.text && memchr(field.ptr, '.', field.len) &&
	    decimal_parse(&decimal, field))
		marks->point = (struct example){ arena_string(arena, field), row };
	if (marks->sure_comma.text || !has_decimal_comma(field))
		return;
	if (!marks->comma.text)
		marks->comma = (struct example){ arena_string(arena, field), row };
	if (!may_group_thousands(field))
		marks->sure_comma = marks->comma;
}

/* Semicolons are what spreadsheets put between numbers that have decimal commas. */
static int detect_decimal_comma(struct text_rows *rows, const struct table *table,
				struct arena *arena, struct error *err)
{
	const struct slice body = slice_between(rows->starts.items[0], rows->end);
	struct decimal_marks seen = { 0 };
	struct row row;

	if (!memchr(body.ptr, ',', body.len))
		return 0;
	const bool has_points = memchr(body.ptr, '.', body.len) != NULL;

	row_init(&row, table);
	for (size_t i = 0; i < table->row_count && (has_points || !seen.sure_comma.text); i++) {
		row_load(&row, i);
		for (size_t column = 0; column < table->column_count; column++)
			note_decimal_mark(&seen, row.fields[column], i, arena);
	}
	row_release(&row);
	if (seen.comma.text && seen.point.text)
		return error_set(
			err, table_row_location(table, seen.comma.row),
			"'%s' seems to have a decimal comma, but '%s' on line %lu has a point; save the file with one decimal mark and no thousands separator",
			seen.comma.text, seen.point.text, text_rows_line(rows, seen.point.row));
	if (seen.comma.text && !seen.sure_comma.text)
		return error_set(
			err, table_row_location(table, seen.comma.row),
			"'%s' may have a decimal comma or a thousands separator; save the file with decimal points and no thousands separator",
			seen.comma.text);
	rows->dialect.has_decimal_comma = seen.comma.text != NULL;
	return 0;
}

/* Between tabs, a comma is as likely to part the items of a list.  So it is a decimal comma only if
 * nothing speaks against that, and is otherwise text. */
static bool has_only_decimal_commas(const struct table *table, struct arena *arena)
{
	struct decimal_marks seen = { 0 };
	struct row row;

	row_init(&row, table);
	for (size_t i = 0; i < table->row_count && !seen.point.text &&
			   (seen.comma.text || i < ROWS_SEARCHED_FOR_COMMAS);
	     i++) {
		row_load(&row, i);
		for (size_t column = 0; column < table->column_count; column++)
			note_decimal_mark(&seen, row.fields[column], i, arena);
	}
	row_release(&row);
	return seen.sure_comma.text && !seen.point.text;
}

/* In a table of one column an empty line is a row, but those that end the file are padding. */
static struct text_cursor body_of(const struct head_row *first, bool has_header)
{
	struct text_cursor body = has_header ? first->after : first->above;
	struct slice padding, line_end;

	if (first->fields.len > 1)
		return body;
	padding = slice_skip(body.rest, trim_right(body.rest).len);
	if (padding.len < body.rest.len)
		slice_next_line(&padding, &line_end);
	body.rest.len -= padding.len;
	return body;
}

int csv_read(struct table *out, struct slice text, char delimiter, const char *path,
	     struct arena *arena, struct error *err)
{
	struct tree *const meta = tree_new(arena, TREE_MAP);
	struct text_cursor cursor;
	struct head_row first;

	*out = (struct table){ path, .meta = meta };
	if (text_cursor_init(&cursor, text, path, arena, err) < 0)
		return -1;
	struct dialect dialect = { take_declared_delimiter(&cursor), .skips_empty_rows = true };

	if (!dialect.delimiter)
		dialect.delimiter = delimiter;
	if (!dialect.delimiter)
		dialect.delimiter = choose_delimiter(cursor);
	if (!take_head_row(&first, cursor, &dialect, arena))
		return error_set(err, IN_FILE(path), "the file has no header and no rows");
	take_title(&first, meta, &dialect, arena);
	if (first.fault)
		return error_set(err, AT_LINE(path, first.before.line), "%s",
				 split_fault_text(first.fault));
	const bool has_header = first.counts.numbers < first.counts.filled;

	if (name_untyped_columns(out, has_header ? first.fields.items : NULL, first.fields.len,
				 arena, err) < 0)
		return -1;
	struct text_rows *const rows =
		text_rows_find(out, body_of(&first, has_header), dialect, NULL, arena, err);

	if (!rows || (has_header && drop_empty_last_columns(out, &first, arena, err) < 0))
		return -1;
	if (has_header && first.counts.numbers > 0)
		rows->numeric_header_line = first.before.line;
	if (dialect.delimiter != ';' && dialect.delimiter != ',')
		rows->dialect.has_decimal_comma = has_only_decimal_commas(out, arena);
	return dialect.delimiter == ';' && out->row_count > 0 ?
		       detect_decimal_comma(rows, out, arena, err) :
		       0;
}
