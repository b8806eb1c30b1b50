#include <math.h>
#include <strings.h>

#include "compare/table/tables.h"
#include "compare/value/scalars.h"
#include "table/interpolate.h"

static int find_method(enum interpolation *out, const struct content_findings *findings)
{
	const char *const name = findings->spec->interpolation;

	for (size_t i = 0; interpolation_names[i]; i++) {
		*out = (enum interpolation)i;
		if (!name || strcasecmp(name, interpolation_names[i]) == 0)
			return 0;
	}
	return error_set(findings->err, NOWHERE,
			 "the interpolation '%s' is not linear, spline or local-spline", name);
}

/* The standard as curves.  A column that is the same in every row may hold anything. */
struct model {
	struct movement **movements; /* of each column, once it has one */
	const struct column_pair *abscissa;
	struct curve *curves; /* for each pair of columns; with no nodes if it is constant */
	const double *x; /* of each row */
	struct interval range;
};

static bool is_finite_number(struct cell cell)
{
	return cell.kind == CELL_NUMBER && isfinite(cell.number);
}

/* `values` gets an array for each column whose first cell is a finite number. */
static int gather_nodes(double **values, struct row *first, struct row *row,
			const struct table_pair *tables, const struct content_findings *findings)
{
	const struct row_selection *const rows = &tables->standard;

	row_load(first, selected_row(rows, 0));
	for (size_t i = 0; i < tables->columns.len; i++)
		if (is_finite_number(row_cell(first, tables->columns.items[i].standard)))
			values[i] = ARENA_ARRAY(findings->scratch, double, rows->count);
	for (size_t position = 0; position < rows->count; position++) {
		row_load(row, selected_row(rows, position));
		for (size_t i = 0; i < tables->columns.len; i++) {
			const struct column *const column = tables->columns.items[i].standard;
			const struct cell cell = row_cell(row, column);

			if (values[i] ? !is_finite_number(cell) :
					!cells_equal(cell, row_cell(first, column)))
				return error_set(
					findings->err, table_row_location(rows->table, row->index),
					"column '%s' cannot be interpolated: '%s' is no finite number",
					column->name,
					cell_shown(findings->scratch,
						   values[i] ? cell : row_cell(first, column)));
			if (values[i])
				values[i][position] = cell.number;
		}
	}
	return 0;
}

static int build_model(struct model *out, struct row *first, struct row *row,
		       const struct table_pair *tables, const struct content_findings *findings)
{
	const struct row_selection *const rows = &tables->standard;
	const char *const along = findings->spec->along;
	double **const values = ARENA_ARRAY(findings->scratch, double *, tables->columns.len);
	const double *x = NULL;
	enum interpolation method;

	if (rows->count < 2)
		return error_set(findings->err, IN_FILE(rows->table->path),
				 "interpolation needs two rows or more");
	if (find_method(&method, findings) < 0 ||
	    gather_nodes(values, first, row, tables, findings) < 0)
		return -1;
	for (size_t i = 0; i < tables->columns.len; i++) {
		if (strcmp(tables->columns.items[i].standard->name, along) == 0) {
			out->abscissa = &tables->columns.items[i];
			x = values[i];
		}
	}
	const size_t ordered = x ? monotonic_len(x, rows->count) : 0;

	if (!x || ordered < rows->count)
		return error_set(
			findings->err, table_row_location(rows->table, selected_row(rows, ordered)),
			"cannot interpolate along '%s': its numbers must strictly rise or fall",
			along);
	out->x = x;
	out->range =
		(struct interval){ MIN(x[0], x[rows->count - 1]), MAX(x[0], x[rows->count - 1]) };
	out->movements = ARENA_ARRAY(findings->scratch, struct movement *, tables->columns.len);
	out->curves = ARENA_ARRAY(findings->scratch, struct curve, tables->columns.len);
	for (size_t i = 0; i < tables->columns.len; i++)
		if (values[i] && values[i] != x)
			out->curves[i] =
				curve_through(x, values[i], rows->count, method, findings->scratch);
	return 0;
}

/* A cell of the actual table, and what it should have been. */
struct sample {
	size_t row;
	const struct column *column;
	struct cell expected;
	struct scalar_verdict verdict;
};

static void describe(struct content_findings *findings, unsigned keep, const struct sample *sample,
		     const struct row *row, const struct model *model)
{
	struct arena *const scratch = findings->scratch;
	const struct column *const abscissa = model->abscissa->actual;

	findings_describe(findings, keep, &sample->verdict,
			  arena_printf(scratch, "%s, %s=%s, column %s",
				       row_name(scratch, row->table, row->index), abscissa->name,
				       cell_shown(scratch, row_cell(row, abscissa)),
				       sample->column->name),
			  cell_shown(scratch, sample->expected),
			  cell_shown(scratch, row_cell(row, sample->column)));
}

/* The examples are worded at the end, by describe_movement(). */
static void add_to_movement(struct content_findings *findings, const struct sample *sample,
			    struct movement **slot)
{
	struct moved_value value = moved_value_of(findings, &sample->verdict);

	if (!*slot)
		*slot = findings_movement(findings, sample->column->name);
	value.row = sample->row;
	if (movement_add(*slot, &value) & 1U << EXAMPLE_WORD)
		example_describe(&(*slot)->examples[EXAMPLE_WORD], "",
				 cell_shown(findings->scratch, sample->expected), NULL,
				 findings->arena);
}

static const char *load_and_name(struct row *row, size_t index, const struct model *model,
				 struct arena *arena)
{
	const struct column *const abscissa = model->abscissa->actual;

	row_load(row, index);
	return arena_printf(arena, "%s %s", abscissa->name,
			    cell_shown(arena, row_cell(row, abscissa)));
}

static void describe_movement(struct movement *movement, const struct column *column,
			      struct row *row, const struct model *model, struct arena *arena)
{
	const struct moved_example *const first = &movement->examples[EXAMPLE_FIRST];
	char text[NUMBER_TEXT_SIZE];

	for (struct moved_example *example = movement->examples;
	     example < movement->examples + EXAMPLE_KINDS; example++) {
		if (example->count == 0)
			continue;
		example->where = load_and_name(row, example->value.row, model, arena);
		example->actual = arena_strdup(arena, cell_shown(arena, row_cell(row, column)));
		if (!example->value.is_word)
			example->standard =
				arena_strdup(arena, shortest_text(text, DATATYPE_FLOAT64,
								  example->value.standard));
	}
	movement->starts_in_first_row = first->value.row == 0;
	if (first->value.row > 0)
		movement->row_before = load_and_name(row, first->value.row - 1, model, arena);
}

/* Load the standard's row at `x`, if it has one.  Its cells say which numbers are integers. */
static bool load_node(struct row *standard, const struct row_selection *rows,
		      const struct model *model, double x)
{
	const bool rises = model->x[0] < model->x[1];
	size_t low = 0, high = rows->count - 1;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (rises ? model->x[middle] < x : model->x[middle] > x)
			low = middle + 1;
		else
			high = middle;
	}
	if (model->x[low] == x)
		row_load(standard, selected_row(rows, low));
	return model->x[low] == x;
}

/* `standard` has some row loaded, for the columns that are constant. */
static int compare_row(struct content_findings *findings, const struct table_pair *tables,
		       const struct model *model, struct row *standard, const struct row *row,
		       double x, struct sample *worst)
{
	const bool is_at_node =
		(findings->spec->exact_integers || findings->job->rules->has_exact_integers ||
		 findings->job->rules->has_blocks) &&
		load_node(standard, &tables->standard, model, x);
	char negated[NEGATED_TEXT_SIZE];
	const struct cell abscissa = { CELL_NUMBER, false, DATATYPE_FLOAT64, x };

	watch_cells(
		(struct compared_cell){ .name = model->abscissa->actual->name,
					.column = (size_t)(model->abscissa - tables->columns.items),
					.row = row->index },
		abscissa, abscissa, &(struct scalar_verdict){ .same = true }, NULL, findings);
	for (size_t i = 0; i < tables->columns.len; i++) {
		const struct column_pair *const columns = &tables->columns.items[i];
		struct sample sample = { row->index, columns->actual };

		if (columns == model->abscissa)
			continue;
		sample.expected = model->curves[i].len == 0 || is_at_node ?
					  row_cell(standard, columns->standard) :
					  (struct cell){ CELL_NUMBER, false, DATATYPE_FLOAT64,
							 curve_at(&model->curves[i], x) };
		struct cell actual = row_cell(row, columns->actual);

		if (columns->is_negated)
			actual = negated_cell(actual, negated);
		if (compare_cells(&sample.verdict, sample.expected, actual, columns->tolerance,
				  findings) < 0)
			return -1;
		watch_cells((struct compared_cell){ .name = columns->actual->name,
						    .column = i,
						    .row = row->index },
			    sample.expected, actual, &sample.verdict, columns->tolerance, findings);
		const unsigned keep =
			sample.verdict.same ? 0 : findings_count(findings, &sample.verdict);

		if (!sample.verdict.same)
			add_to_movement(findings, &sample, &model->movements[i]);
		if (columns->misses)
			*columns->misses += !sample.verdict.same;
		if (keep & KEEP_LISTED)
			describe(findings, KEEP_LISTED, &sample, row, model);
		if (keep & KEEP_WORST) {
			*worst = sample;
			/* Its text would not outlast the standard's row. */
			if (is_at_node)
				worst->expected.text = (struct slice){ 0 };
		}
	}
	return 0;
}

static const char *range_shown(double low, double high, struct arena *arena)
{
	char low_text[NUMBER_TEXT_SIZE], high_text[NUMBER_TEXT_SIZE];

	if (low > high)
		return "no values";
	return arena_printf(arena, "%s to %s", shortest_text(low_text, DATATYPE_FLOAT64, low),
			    shortest_text(high_text, DATATYPE_FLOAT64, high));
}

static int compare_rows(struct content_findings *findings, const struct table_pair *tables,
			const struct model *model, struct row *standard, struct row *row)
{
	const double margin = interval_margin(model->range);
	const struct column *const abscissa = model->abscissa->actual;
	struct arena *const scratch = findings->scratch;
	double low = INFINITY, high = -INFINITY;
	struct sample worst = { 0 };

	for (size_t position = 0; position < tables->actual.count; position++) {
		row_load(row, selected_row(&tables->actual, position));
		const struct cell x = row_cell(row, abscissa);

		if (!is_finite_number(x)) {
			const struct sample sample = { row->index, abscissa,
						       cell_of_text(slice_of("a number"),
								    DATATYPE_STRING) };

			if (findings_count(findings, &sample.verdict))
				describe(findings, KEEP_LISTED, &sample, row, model);
			findings_add_word(findings, abscissa->name,
					  row_name(scratch, row->table, row->index), "a number",
					  cell_shown(scratch, x));
			continue;
		}
		low = MIN(low, x.number);
		high = MAX(high, x.number);
		if (x.number >= model->range.low - margin &&
		    x.number <= model->range.high + margin &&
		    compare_row(findings, tables, model, standard, row, x.number, &worst) < 0)
			return -1;
	}
	if (worst.column) {
		row_load(row, worst.row);
		describe(findings, KEEP_WORST, &worst, row, model);
	}
	for (size_t i = 0; i < tables->columns.len; i++)
		if (model->movements[i])
			describe_movement(model->movements[i], tables->columns.items[i].actual, row,
					  model, findings->arena);
	if (!interval_covers((struct interval){ low, high }, model->range))
		findings_add(findings, arena_printf(scratch, "range of column %s", abscissa->name),
			     range_shown(model->range.low, model->range.high, scratch),
			     range_shown(low, high, scratch));
	if (tables->actual.count < tables->standard.count && !findings->spec->allow_fewer_rows) {
		findings_add(findings, "number of rows",
			     arena_printf(scratch, "%zu", tables->standard.count),
			     arena_printf(scratch, "%zu", tables->actual.count));
		findings_note(
			findings,
			"nothing is checked between two actual rows, so fewer than the standard's pass only with --allow-fewer-rows");
	}
	return 0;
}

int find_along_column(struct content_findings *findings, const struct table_pair *tables)
{
	struct row first, standard, actual;
	struct model model = { 0 };

	if (tables->columns.len < 2 && findings->out->values.total == 0)
		return error_set(findings->err, IN_FILE(tables->standard.table->path),
				 "nothing to compare: there is no column but '%s'",
				 findings->spec->along);
	row_init(&first, tables->standard.table);
	row_init(&standard, tables->standard.table);
	row_init(&actual, tables->actual.table);
	const int result = build_model(&model, &first, &standard, tables, findings) < 0 ?
				   -1 :
				   compare_rows(findings, tables, &model, &first, &actual);

	row_release(&first);
	row_release(&standard);
	row_release(&actual);
	return result;
}
