#include "table/table.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/suggest.h"
#include "table/delimited/text_rows.h"
#include "table/stored.h"

const struct column *table_find(const struct table *table, const char *name)
{
	return map_get(&table->by_name, slice_of(name));
}

int table_column(const struct column **out, const struct table *table, const char *name,
		 struct arena *arena, struct error *err)
{
	struct suggestion suggestion = { .typed = name };

	*out = table_find(table, name);
	if (*out)
		return 0;
	for (size_t i = 0; i < table->column_count; i++)
		suggestion_offer(&suggestion, table->columns[i].name);
	return error_set(err, IN_FILE(table->path), "there is no column '%s'%s", name,
			 suggestion_text(arena, &suggestion));
}

int table_index_names(struct table *table, struct location at, struct arena *arena,
		      struct error *err)
{
	table->by_name = (struct map){ 0 };
	for (size_t i = 0; i < table->column_count; i++) {
		struct column *const column = &table->columns[i];

		if (table_find(table, column->name))
			return error_set(err, at, "two columns are named '%s'", column->name);
		map_put(arena, &table->by_name, slice_of(column->name), column);
	}
	return 0;
}

struct location table_row_location(const struct table *table, size_t row)
{
	return AT_LINE(table->path, table->text ? text_rows_line(table->text, row) : 0);
}

struct cell cell_of_scalar(const struct tree *scalar, const struct column *column)
{
	const enum datatype type = column->datatype;
	struct cell cell = cell_of_tree(scalar);

	if (cell.kind != CELL_MASKED && type == DATATYPE_STRING)
		return (struct cell){ CELL_STRING, .text = scalar->text };
	if (cell.kind == CELL_STRING && type == DATATYPE_ANY)
		return cell_of_text(scalar->text, type);
	if (cell.kind == CELL_NUMBER && datatype_is_float(type) && type != DATATYPE_FLOAT128) {
		cell.number = datatype_round(type, cell.number);
		cell.is_exact = false;
	}
	return cell;
}

void row_init(struct row *row, const struct table *table)
{
	*row = (struct row){ table };
	if (table->text)
		row->fields = xcalloc(table->text->field_count, sizeof(*row->fields));
	else
		buffer_reserve(&row->rewritten, table->column_count * NUMBER_TEXT_SIZE);
}

void row_release(struct row *row)
{
	free(row->fields);
	buffer_release(&row->unquoted);
	buffer_release(&row->rewritten);
}

static void put_points_for_commas(struct row *row)
{
	char *next = buffer_reserve(&row->rewritten, row->line.len);

	for (size_t i = 0; i < row->table->column_count; i++) {
		struct slice *const field = &row->fields[i];

		if (!has_decimal_comma(*field))
			continue;
		field->ptr = memcpy(next, field->ptr, field->len);
		*(char *)memchr(next, ',', field->len) = '.';
		next += field->len;
	}
}

void row_load(struct row *row, size_t index)
{
	const struct text_rows *const text = row->table->text;

	row->index = index;
	if (!text)
		return;
	const struct slice rest = slice_between(text->starts.items[index], text->end);
	const struct split split = split_row(rest, text->dialect.delimiter, row->fields,
					     text->field_count, &row->unquoted);

	row->line = slice_between(rest.ptr, split.next);
	if (text->dialect.has_decimal_comma)
		put_points_for_commas(row);
}

bool table_may_hold_lists(const struct table *table)
{
	return table->text && table->text->dialect.has_decimal_comma &&
	       table->text->dialect.delimiter != ';';
}

void table_prefetch_row(const struct table *table, size_t row)
{
	enum { CACHE_LINE = 64 };

	if (table->text) {
		const struct slice span = text_rows_span(table->text, row);

		__builtin_prefetch(span.ptr);
		__builtin_prefetch(span.ptr + MIN(span.len, (size_t)CACHE_LINE));
	}
}

struct cell row_cell(const struct row *row, const struct column *column)
{
	const size_t place = (size_t)(column - row->table->columns);

	if (!row->fields)
		return stored_cell(column, row->index,
				   row->rewritten.data + place * NUMBER_TEXT_SIZE);
	const enum datatype type = column->datatype;
	const struct slice text =
		type == DATATYPE_ANY ? row->fields[place] : trim_blanks(row->fields[place]);

	if (column->subtype && text.len > 0)
		return (struct cell){ CELL_JSON, .text = text };
	return cell_of_text(text, type);
}

bool tables_laid_out_alike(const struct table *a, const struct table *b)
{
	if (a->column_count != b->column_count || !a->text != !b->text)
		return false;
	for (size_t i = 0; i < a->column_count; i++)
		if (!stored_alike(&a->columns[i], &b->columns[i]) ||
		    strcmp(a->columns[i].name, b->columns[i].name) != 0)
			return false;
	return !a->text ||
	       (a->text->dialect.delimiter == b->text->dialect.delimiter &&
		a->text->dialect.has_decimal_comma == b->text->dialect.has_decimal_comma);
}

bool rows_identical(const struct table *a, size_t a_row, const struct table *b, size_t b_row)
{
	if (a->text)
		return slice_equal(text_rows_span(a->text, a_row), text_rows_span(b->text, b_row));
	for (size_t i = 0; i < a->column_count; i++)
		if (!stored_cells_identical(&a->columns[i], a_row, &b->columns[i], b_row))
			return false;
	return true;
}

enum { RUN = 128 };

static struct slice run_from(const struct table *table, size_t first)
{
	return slice_between(table->text->starts.items[first],
			     table->text->starts.items[first + RUN]);
}

size_t identical_row_run(const struct table *a, const struct table *b, size_t first, size_t end)
{
	size_t row = first;

	while (a->text && row % RUN == 0 && row + RUN < end &&
	       slice_equal(run_from(a, row), run_from(b, row)))
		row += RUN;
	return row - first;
}
