/* csv.h: CSV and TSV, as programs write them and as spreadsheets save them. */
#ifndef TABLE_DELIMITED_CSV_H
#define TABLE_DELIMITED_CSV_H

#include "table/table.h"

/* The table borrows `text`.  With a `delimiter` of 0, the first rows decide between a comma, a
 * semicolon and a tab. */
int csv_read(struct table *out, struct slice text, char delimiter, const char *path,
	     struct arena *arena, struct error *err);

/* Give an untyped table a column for each name.  An empty name becomes the column's number, and a
 * repeated one is followed by that, as in "x (3)". */
int name_untyped_columns(struct table *table, const struct slice *names, size_t count,
			 struct arena *arena, struct error *err);

#endif
