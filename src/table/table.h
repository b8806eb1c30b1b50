/* table.h: the one model of a table, whatever its format.
 *
 * A table lives in an arena and is not changed once it is read (read.h), so threads may share it.
 * Cells stay where the file has them: a text table keeps only the place of each row, and a row is
 * cut into cells when it is loaded.  Readers check every cell, so nothing here can fail. */
#ifndef TABLE_TABLE_H
#define TABLE_TABLE_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/map.h"
#include "table/cell.h"

enum { TABLE_MAX_ROWS = 2000000000 };

struct column {
	const char *name;
	enum datatype datatype;
	const char
		*subtype; /* "json", "float64[3]": a string column whose cells hold JSON; or NULL */
	const char *unit; /* as written; "" for none */
	const struct tree *details; /* a map of the rest (description, format, meta), or NULL */

	/* For readers of binary formats; see stored.h. */
	const void *values;
	const char *strings;
	const uint8_t *masked;
	const struct packing *packing;
};

struct table {
	const char *path; /* for messages */
	struct column *columns;
	size_t column_count, row_count;
	const struct tree *meta; /* a map, perhaps empty; a CSV file's title is its key "title" */
	const struct source *source; /* NULL if the values are at hand; see binary/source.h */
	struct map by_name; /* private */
	const struct text_rows *text; /* private; NULL unless the rows are text */
};

/* The column of that name, or NULL. */
const struct column *table_find(const struct table *table, const char *name);

/* The same, or an error that suggests a name. */
int table_column(const struct column **out, const struct table *table, const char *name,
		 struct arena *arena, struct error *err);

/* For readers, once the columns are in place.  Fails, at `at`, if two have one name. */
int table_index_names(struct table *table, struct location at, struct arena *arena,
		      struct error *err);

/* The file and, if it is text, the line on which a row starts.  Rows count from 0. */
struct location table_row_location(const struct table *table, size_t row);

/* The cell that a scalar stands for beside the cells of `column`, to be compared with them: a
 * number is rounded as they are, and is text if they are.  It borrows the scalar's text. */
struct cell cell_of_scalar(const struct tree *scalar, const struct column *column);

/* A window on one row at a time, for one thread.
 *
 *	row_init(&row, table);
 *	for (size_t i = 0; i < table->row_count; i++) {
 *		row_load(&row, i);
 *		sum += row_cell(&row, column).number;
 *	}
 *	row_release(&row);
 *
 * Loading costs more than getting a cell, so visit all the columns that you need in one pass. */
struct row {
	const struct table *table;
	size_t index;
	struct slice line, *fields; /* private */
	struct buffer unquoted, rewritten; /* private */
};

void row_init(struct row *row, const struct table *table);
void row_release(struct row *row);
void row_load(struct row *row, size_t index);

/* `column` is one of the table's own.  The text is valid until the next load. */
struct cell row_cell(const struct row *row, const struct column *column);

/* Whether commas are read as points in a table where they might part the items of lists. */
bool table_may_hold_lists(const struct table *table);

/* Tell the processor that a row will soon be wanted, when rows are visited out of order. */
void table_prefetch_row(const struct table *table, size_t row);

/* The cell's text, before any work is done on it; NULL if the column is stored in binary. */
static inline struct slice row_text(const struct row *row, const struct column *column)
{
	return row->fields ? row->fields[column - row->table->columns] : (struct slice){ 0 };
}

/* Whether an untyped cell that holds no quote itself stands between quotes. */
static inline bool row_is_quoted(const struct row *row, const struct column *column)
{
	const uintptr_t text = (uintptr_t)row_text(row, column).ptr;

	return column->datatype == DATATYPE_ANY && text > (uintptr_t)row->line.ptr &&
	       text < (uintptr_t)slice_end(row->line) && row_text(row, column).ptr[-1] == '"';
}

/* The quick way to the `number` of most cells that are numbers.  If false, ask row_cell(). */
static inline bool row_number(double *out, const struct row *row, const struct column *column)
{
	if (!row->fields || column->datatype <= DATATYPE_BOOL ||
	    !parse_double(out, row_text(row, column)))
		return false;
	if (column->datatype == DATATYPE_FLOAT16 || column->datatype == DATATYPE_FLOAT32)
		*out = datatype_round(column->datatype, *out);
	return true;
}

/* Whether two tables have columns of the same types, held in the same way; and then whether two of
 * their rows are the same bytes.  That is the quick way to know that all their cells are equal. */
bool tables_laid_out_alike(const struct table *a, const struct table *b);
bool rows_identical(const struct table *a, size_t a_row, const struct table *b, size_t b_row);

/* How many rows, from `first` on and before `end`, are the same bytes in both.
 * It may say too few. */
size_t identical_row_run(const struct table *a, const struct table *b, size_t first, size_t end);

#endif
