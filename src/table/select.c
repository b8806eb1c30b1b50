#include "table/select.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"

const char *const row_operator_names[] = {
	"equal",	 "not_equal", "less",	"less_equal", "greater",
	"greater_equal", "in",	      "not_in", NULL,
};

/* A filter, fitted to a table. */
struct test {
	const struct column *column;
	enum row_operator operation;
	struct cell *values;
	size_t count;
};

static bool is_ordering(enum row_operator operation)
{
	return operation >= ROW_LESS && operation <= ROW_GREATER_EQUAL;
}

static bool can_hold(const struct column *column, struct cell value)
{
	if (value.kind == CELL_MASKED || column->datatype <= DATATYPE_STRING)
		return true;
	return value.kind == (column->datatype == DATATYPE_BOOL ? CELL_BOOL : CELL_NUMBER);
}

static int fit_filter(struct test *out, const struct row_filter *filter, const struct table *table,
		      struct arena *arena, struct error *err)
{
	const bool takes_list = filter->test == ROW_IN || filter->test == ROW_NOT_IN;
	const char *const name = row_operator_names[filter->test];

	if (table_column(&out->column, table, filter->column, arena, err) < 0)
		return -1;
	if (takes_list && filter->value->kind != TREE_LIST)
		return error_set(err, filter->at, "'%s' needs a list of values", name);
	out->operation = filter->test;
	out->count = takes_list ? filter->value->len : 1;
	out->values = ARENA_ARRAY(arena, struct cell, out->count);
	for (size_t i = 0; i < out->count; i++) {
		const struct tree *const value =
			takes_list ? filter->value->items[i].value : filter->value;

		if (!tree_is_scalar(value) ||
		    (value->kind == TREE_NULL && is_ordering(filter->test)))
			return error_set(err, filter->at, "'%s' cannot take %s", name,
					 tree_kind_name(value->kind));
		out->values[i] = cell_of_scalar(value, out->column);
		if (!can_hold(out->column, out->values[i]))
			return error_set(
				err, filter->at, "column '%s' of %s holds %s, and '%s' is %s",
				filter->column, table->path, datatype_name(out->column->datatype),
				value->text.ptr, tree_kind_name(value->kind));
	}
	return 0;
}

/* For two unequal numbers that share a double: the digits decide. */
static int order_by_digits(struct cell a, struct cell b)
{
	char *texts[2] = { strndup(a.text.ptr ? a.text.ptr : "", a.text.len),
			   strndup(b.text.ptr ? b.text.ptr : "", b.text.len) };
	const long double x = a.is_exact ? strtold(must_have(texts[0]), NULL) : a.number;
	const long double y = b.is_exact ? strtold(must_have(texts[1]), NULL) : b.number;

	free(texts[0]);
	free(texts[1]);
	return (x > y) - (x < y);
}

static bool is_in_order(struct cell cell, enum row_operator operation, struct cell value)
{
	int order;

	if (cell.kind != value.kind || isnan(cell.number) || isnan(value.number))
		return false;
	if (cell.kind == CELL_STRING)
		order = slice_compare(cell.text, value.text);
	else if (cell.number != value.number)
		order = cell.number < value.number ? -1 : 1;
	else
		order = cells_equal(cell, value) ? 0 : order_by_digits(cell, value);
	if (order == 0)
		return operation == ROW_LESS_EQUAL || operation == ROW_GREATER_EQUAL;
	return (order < 0) == (operation == ROW_LESS || operation == ROW_LESS_EQUAL);
}

static bool passes(const struct row *row, const struct test *test)
{
	const struct cell cell = row_cell(row, test->column);
	bool is_among = false;

	if (is_ordering(test->operation))
		return is_in_order(cell, test->operation, test->values[0]);
	for (size_t i = 0; i < test->count && !is_among; i++)
		is_among = cells_equal(cell, test->values[i]);
	return is_among == (test->operation == ROW_EQUAL || test->operation == ROW_IN);
}

int select_rows(struct row_selection *out, const struct table *table,
		const struct row_filters *filters, struct arena *arena, struct error *err)
{
	*out = select_all(table);
	if (filters->len == 0)
		return 0;
	struct test *const tests = ARENA_ARRAY(arena, struct test, filters->len);

	for (size_t i = 0; i < filters->len; i++)
		if (fit_filter(&tests[i], &filters->items[i], table, arena, err) < 0)
			return -1;
	uint32_t *const rows = ARENA_ARRAY(arena, uint32_t, table->row_count);
	struct row row;

	*out = (struct row_selection){ table, 0, rows };
	row_init(&row, table);
	for (uint32_t index = 0; index < table->row_count; index++) {
		size_t passed = 0;

		row_load(&row, index);
		while (passed < filters->len && passes(&row, &tests[passed]))
			passed++;
		if (passed == filters->len)
			rows[out->count++] = index;
	}
	row_release(&row);
	return 0;
}

int select_columns(struct column_list *out, const struct table *table, const struct strings *names,
		   struct arena *arena, struct error *err)
{
	*out = (struct column_list){ 0 };
	for (size_t i = 0; i < names->len; i++) {
		const struct column *column;

		if (table_column(&column, table, names->items[i], arena, err) < 0)
			return -1;
		VEC_PUSH(arena, out, column);
	}
	return 0;
}
