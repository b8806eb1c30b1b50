/* split.h: cut one row of delimited text into fields, for CSV, TSV and ECSV.
 *
 * Blanks around a field are dropped.  A field that starts with a double quote runs to the closing
 * one, over lines if need be, and holds a quote as two. */
#ifndef TABLE_DELIMITED_SPLIT_H
#define TABLE_DELIMITED_SPLIT_H

#include "base/buffer.h"

struct dialect {
	char delimiter; /* a space stands for a run of spaces */
	bool has_comments; /* lines that start with # are no rows */
	bool skips_empty_rows; /* nor lines of only delimiters, unless they fill a table's row */
	bool has_decimal_comma;
};

enum split_fault { SPLIT_OK, SPLIT_UNCLOSED_QUOTE, SPLIT_TEXT_AFTER_QUOTE };

struct split {
	enum split_fault fault;
	size_t count; /* of fields, whether or not there was room for them */
	size_t inner_lines; /* line ends inside quotes */
	const char *next; /* the start of the next line */
};

/* Split the row that starts `text`, keeping the first `room` fields.  They point into `text`, or
 * into `scratch` until its next use. */
struct split split_row(struct slice text, char delimiter, struct slice *fields, size_t room,
		       struct buffer *scratch);

/* The same, a byte at a time. */
struct split split_row_plainly(struct slice text, char delimiter, struct slice *fields, size_t room,
			       struct buffer *scratch);

/* The same for a caller who wants no field. */
struct split split_count(struct slice text, char delimiter);

/* `text` less the spaces and tabs around it. */
static inline struct slice trim_blanks(struct slice text)
{
	while (text.len > 0 && (*text.ptr == ' ' || *text.ptr == '\t'))
		text = slice_skip(text, 1);
	while (text.len > 0 && (text.ptr[text.len - 1] == ' ' || text.ptr[text.len - 1] == '\t'))
		text.len--;
	return text;
}

/* "a quote is never closed" and so on. */
const char *split_fault_text(enum split_fault fault);

/* Whether the line that starts `text` holds no row. */
bool is_skipped_line(struct slice text, const struct dialect *dialect);

#endif
