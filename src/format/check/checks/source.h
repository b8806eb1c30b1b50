/* source.h: a data file while it is read, and the values that comparisons take from its rows. */
#ifndef FORMAT_CHECK_CHECKS_SOURCE_H
#define FORMAT_CHECK_CHECKS_SOURCE_H

#include "base/map.h"
#include "expr/expr.h"
#include "format/check/checks/comparison.h"
#include "table/columns/columns.h"

struct data_source {
	const char *name, *path;
	const struct compare_spec *conversion; /* or NULL */
	struct arena *arena;
	struct columns_reader *reader;
	const struct legend *legend;
	const struct field_row *row; /* the current one; NULL at the end, or after trouble */
	const char *trouble; /* why it could not be read to the end, or NULL */
	bool has_conversion_failed; /* which says nothing about the results */

	/* Of the rows so far. */
	size_t row_count;
	size_t ambiguous_count;
	size_t first_width;
	unsigned long first_wider_line;

	struct map kept_by_key;
	struct {
		VEC_OF(struct kept_column *);
	} kept;
	struct {
		VEC_OF(unsigned long);
	} lines; /* of the rows that are kept */
};

/* A column, as found in one file. */
struct accessor {
	const struct data_source *source;
	const char *text; /* the name or the formula; NULL for a column by number */
	size_t index; /* of the field; for a name, in the first row */
	const char *name; /* in the legend, if `text` is a name */
	unsigned legend_tabs; /* if the legend is that of a TSV file; else 0 */
	bool counts_cells; /* numbers count cells, as in a spreadsheet, and not fields */
	struct cell_place place; /* of the name */
	const struct expr *formula;
	struct expr_slots slots;
	struct expr_value *values;
};

/* All the values of a column.  A legend that is data gives the first. */
struct kept_column {
	VEC_OF(double);
	struct accessor accessor;
	const char *trouble; /* why it stops short, or NULL */
};

/* Go to the first row.  A file without one is trouble.  All that it takes dies with `arena`. */
void source_open(struct data_source *source, struct arena *arena);

/* Add the current row to the kept columns, and go to the next. */
void source_advance(struct data_source *source);

/* Have a column kept, from the first row on. */
const struct kept_column *source_keep(struct data_source *source, const struct accessor *accessor);

int accessor_bind(struct accessor *out, const struct data_source *source, struct column_ref column,
		  struct error *err);

/* Fails for a formula that reads no column. */
int accessor_refuse_constant(const struct accessor *accessor, struct error *err);

/* Word why that field of a row of `source` is no number that can be trusted. */
void source_explain_field(const struct data_source *source, const struct field_row *row,
			  size_t index, struct error *err);

/* Whether a column's number, alone or in a formula, would also lead to a number in this row, but
 * to another, if it counted cells: in 1,2,3 the third field is 2, and the third cell 3. */
bool accessor_is_ambiguous(const struct accessor *accessor, const struct field_row *row);

/* The part of accessor_read() for all but a plain number. */
int accessor_work_out(double *out, const struct accessor *accessor, const struct field_row *row,
		      struct error *err);

static inline bool row_has_number(const struct field_row *row, size_t index)
{
	return index < row->len && index < row->decimal_comma_at &&
	       row->items[index].kind == FIELD_NUMBER;
}

static inline int accessor_read(double *out, const struct accessor *accessor,
				const struct field_row *row, struct error *err)
{
	if (accessor->text || !row_has_number(row, accessor->index) ||
	    (row->has_other_cells && (accessor->counts_cells || row->tabs > 0)))
		return accessor_work_out(out, accessor, row, err);
	*out = row->items[accessor->index].number;
	return 0;
}

#endif
