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
#include "table/datatype.h"
#include "table/tree.h"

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
};

struct table {
	const char *path; /* for messages */
	struct column *columns;
	size_t column_count, row_count;
	const struct tree *meta; /* a map, perhaps empty; a CSV file's title is its key "title" */
	struct map by_name; /* private */
	const struct text_rows *text; /* private; NULL unless the rows are text */
	const unsigned long *lines; /* private; of rows that were text but are stored; or NULL */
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

enum cell_kind {
	CELL_MASKED, /* empty or null */
	CELL_BOOL,
	CELL_NUMBER,
	CELL_STRING,
	CELL_JSON, /* of a column with a subtype; json_read() accepts its text */
};

/* In a DATATYPE_ANY column, each cell has the kind that its text looks like. */
struct cell {
	enum cell_kind kind;
	bool is_exact; /* a number whose text says more than `number` may: an integer, a decimal */
	double number; /* rounded to the column's precision; 0 or 1 for a bool */
	struct slice text; /* as written, less quotes; NULL for a float stored in binary */
};

/* The text of any cell: a binary float gets the shortest that reads back the same. */
const char *cell_text(struct arena *arena, struct cell cell);

/* Whether two cells mean the same.  Integers of any size are compared exactly; NaN equals NaN. */
bool cells_equal(struct cell a, struct cell b);

/* A hash that is the same for equal cells. */
uint64_t cell_hash(uint64_t earlier, struct cell cell);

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
	struct slice *fields; /* private */
	struct buffer scratch; /* private */
};

void row_init(struct row *row, const struct table *table);
void row_release(struct row *row);
void row_load(struct row *row, size_t index);

/* `column` is one of the table's own.  The text is valid until the next load. */
struct cell row_cell(const struct row *row, const struct column *column);

#endif
