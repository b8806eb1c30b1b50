/* column_table.h: column text (columns.h) as a table. */
#ifndef TABLE_COLUMNS_COLUMN_TABLE_H
#define TABLE_COLUMNS_COLUMN_TABLE_H

#include "table/table.h"

/* Columns are named by the legend, else by their numbers.  Ragged rows are an error. */
int column_table_read(struct table *out, struct slice text, const char *path, struct arena *arena,
		      struct error *err);

#endif
