/* select.h: choosing rows by their values, and finding them by key. */
#ifndef TABLE_SELECT_H
#define TABLE_SELECT_H

#include "base/string_list.h"
#include "table/table.h"

enum row_operator {
	ROW_EQUAL,
	ROW_NOT_EQUAL,
	ROW_LESS,
	ROW_LESS_EQUAL,
	ROW_GREATER,
	ROW_GREATER_EQUAL,
	ROW_IN,
	ROW_NOT_IN,
};

/* "equal", "not_equal" and so on, in that order, and then NULL. */
extern const char *const row_operator_names[];

struct row_filter {
	const char *column;
	enum row_operator test;
	const struct tree *value; /* a list of scalars for ROW_IN and ROW_NOT_IN, else a scalar */
	struct location at;
};

struct row_filters {
	VEC_OF(struct row_filter);
};

/* Some rows of a table, in the table's order. */
struct row_selection {
	const struct table *table;
	size_t count;
	const uint32_t *rows; /* NULL if they are all there */
};

static inline struct row_selection select_all(const struct table *table)
{
	return (struct row_selection){ table, table->row_count, NULL };
}

static inline size_t selected_row(const struct row_selection *selection, size_t position)
{
	return selection->rows ? selection->rows[position] : position;
}

/* The rows that pass every filter.  A missing column, or a value whose type the column cannot hold,
 * is an error.  A masked cell equals only null, and has no order. */
int select_rows(struct row_selection *out, const struct table *table,
		const struct row_filters *filters, struct arena *arena, struct error *err);

/* Columns of one table. */
struct column_list {
	VEC_OF(const struct column *);
};

/* Fails if a name is missing. */
int select_columns(struct column_list *out, const struct table *table, const struct strings *names,
		   struct arena *arena, struct error *err);

#endif
