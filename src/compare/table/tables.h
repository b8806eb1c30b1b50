/* tables.h: comparing two tables, as a step of a larger comparison. */
#ifndef COMPARE_TABLE_TABLES_H
#define COMPARE_TABLE_TABLES_H

#include <stdatomic.h>

#include "compare/value/findings.h"
#include "table/read.h"

/* `array` is NULL, or the part whose elements the standard's rows are: they are then named by their
 * indices. */
int find_in_tables(struct content_findings *findings, const struct table *standard,
		   const struct table *actual, const struct part *array);

/* Whether the rules pass whatever the cells of that part hold. */
bool ignores_all_cells(const struct content_findings *findings, const struct part *part);

/* "[3,4]" */
const char *indices_of(const struct part *array, size_t element, struct arena *arena);

/* The steps of that. */

struct column_pair {
	const struct column *standard, *actual;
	const struct tolerance *tolerance; /* NULL for none */
	struct value_rule *rule;
	bool pairs_rows; /* it is a key or the abscissa, to which no tolerance applies */
	bool is_negated; /* the actual numbers are compared with the other sign */
	atomic_size_t *misses; /* if not NULL, it counts the cells that differ */
};

struct table_pair {
	struct row_selection standard, actual;
	struct column_pairs {
		VEC_OF(struct column_pair);
	} columns;
	struct column_list standard_key, actual_key; /* empty if rows pair off in order */
	const struct part *array;
	bool lacks_column; /* the actual table lacks one that is to be compared */
};

/* Whether the cells are the elements of an array, whose one column goes unnamed. */
static inline bool is_lone_column(const struct table_pair *tables)
{
	return tables->array && tables->array->kind == PART_ARRAY &&
	       tables->standard.table->column_count == 1;
}

/* tolerances.c: fit each column's tolerance to the size of the standard's numbers; and give each
 * column that may change sign the one under which fewer of its cells differ. */
int fit_tolerances(struct table_pair *tables, const struct content_findings *findings);
int choose_signs(struct table_pair *tables, struct content_findings *findings);

/* Whichever of the next two the spec asks for. */
int find_in_paired_columns(struct content_findings *findings, const struct table_pair *tables);

/* Pair the rows off, by key or in order, and compare their cells. */
int find_in_rows(struct content_findings *findings, const struct table_pair *tables);

/* Compare each actual row with the standard, interpolated along the spec's column. */
int find_along_column(struct content_findings *findings, const struct table_pair *tables);

/* "row 4 (line 5)", or "row 4" if the table has no lines. */
const char *row_name(struct arena *arena, const struct table *table, size_t row);

/* A cell as a discrepancy shows it. */
const char *cell_shown(struct arena *arena, struct cell cell);

#endif
