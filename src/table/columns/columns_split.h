/* columns_split.h: take one line of column text apart.  Only for columns.c. */
#ifndef TABLE_COLUMNS_COLUMNS_SPLIT_H
#define TABLE_COLUMNS_COLUMNS_SPLIT_H

#include "table/columns/columns.h"

enum line_kind { LINE_IGNORED, LINE_ROW, LINE_UNCLOSED_COMMENT };

/* Replace the fields of `row`, which are on the heap and point into `line`. */
enum line_kind columns_split(struct field_row *row, struct slice line, const struct legend *legend);

/* Fill in the cells and parts, which are empty. */
void columns_index_cells(struct field_row *row);

/* The text of each cell, less its quotes. */
struct strings columns_join_names(const struct field_row *row, struct arena *arena);

bool columns_is_mark(char byte);

#endif
