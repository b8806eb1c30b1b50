/* typed_rows.h: the quick way over rows whose cells are plainly of their columns' types. */
#ifndef TABLE_DELIMITED_TYPED_ROWS_H
#define TABLE_DELIMITED_TYPED_ROWS_H

#include "table/table.h"

/* What a table's columns ask of their cells.  NULL if there is no quick way for it, or on this
 * processor. */
struct row_types;
const struct row_types *row_types_of(const struct table *table, char delimiter,
				     struct arena *arena);

/* As take_plain_rows(), for rows with no empty field, no blank but single delimiters, and numbers
 * such as -12, 3.5 and 1.5e-07 where the columns want them. */
size_t take_typed_rows(const char **starts, size_t room, struct slice *text, const char *limit,
		       const struct row_types *types);

#endif
