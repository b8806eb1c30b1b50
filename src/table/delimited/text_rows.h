/* text_rows.h: where the rows of a delimited text are.  For the readers, and for table.c. */
#ifndef TABLE_DELIMITED_TEXT_ROWS_H
#define TABLE_DELIMITED_TEXT_ROWS_H

#include "table/delimited/split.h"
#include "table/table.h"

/* A row that is not on the line after the start of the row before it. */
struct line_jump {
	size_t row;
	unsigned long line;
};

struct text_rows {
	struct dialect dialect;
	size_t field_count;
	const char *end;
	struct {
		VEC_OF(const char *);
	} starts;
	struct {
		VEC_OF(struct line_jump);
	} jumps;
	size_t empty_rows; /* those of nothing but delimiters */
	unsigned long numeric_header_line; /* if some of its names are numbers; else 0 */
};

/* Text that is still to be read, and the number of its first line. */
struct text_cursor {
	struct slice rest;
	unsigned long line;
};

/* Start on a file's text: without a byte-order mark, and with LF for lines that end in CR alone.
 * UTF-16 and binary files are refused. */
int text_cursor_init(struct text_cursor *out, struct slice text, const char *path,
		     struct arena *arena, struct error *err);

/* Move to the next line that holds a row.  False if there is none. */
bool text_cursor_find_row(struct text_cursor *cursor, const struct dialect *dialect);

struct row_fields {
	struct slice *items;
	size_t len;
};

/* Split the row at the cursor into the arena, and move past it. */
enum split_fault text_cursor_take_row(struct row_fields *out, struct text_cursor *cursor,
				      char delimiter, struct arena *arena);

/* Judges the fields of one row, on any thread.  `text` runs from the row to the end of the file. An
 * error is not yet given a place.  Rows that are plainly of the columns' types may go unjudged. */
typedef int row_check(const struct table *table, const struct slice *fields, struct slice text,
		      struct error *err);

/* Find the rows in what is left of `body`, each of which must have a field for every column of
 * `table` and pass `check`, if there is one.  Sets the table's `text` and `row_count`. */
struct text_rows *text_rows_find(struct table *table, struct text_cursor body,
				 struct dialect dialect, row_check *check, struct arena *arena,
				 struct error *err);

/* From a row's start to the next one's. */
static inline struct slice text_rows_span(const struct text_rows *rows, size_t row)
{
	return slice_between(rows->starts.items[row],
			     row + 1 < rows->starts.len ? rows->starts.items[row + 1] : rows->end);
}

unsigned long text_rows_line(const struct text_rows *rows, size_t row);

#endif
