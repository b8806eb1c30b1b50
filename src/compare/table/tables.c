#include "compare/table/tables.h"

#include <math.h>

#include "base/plural.h"
#include "compare/tree/trees.h"
#include "compare/value/scalars.h"
#include "table/delimited/text_rows.h"
#include "table/units.h"

const char *row_name(struct arena *arena, const struct table *table, size_t row)
{
	const unsigned long line = table_row_location(table, row).line;

	return line ? arena_printf(arena, "row %zu (line %lu)", row + 1, line) :
		      arena_printf(arena, "row %zu", row + 1);
}

const char *cell_shown(struct arena *arena, struct cell cell)
{
	if (cell.kind == CELL_STRING &&
	    (cell.text.len == 0 || trim_blanks(cell.text).len < cell.text.len))
		return arena_printf(arena, "\"%.*s\"", SLICE_ARG(cell.text));
	return cell.kind == CELL_MASKED ? "(empty)" : cell_text(arena, cell);
}

static const char *about_column(const struct content_findings *findings,
				const struct table_pair *tables, const char *aspect,
				const struct column *column)
{
	if (tables->array && tables->array->kind == PART_ARRAY)
		return aspect;
	return arena_printf(findings->scratch, "%s of column %s", aspect, column->name);
}

static const char *type_name(const struct column *column)
{
	return column->subtype ? column->subtype : datatype_name(column->datatype);
}

static const char *unit_shown(const struct column *column)
{
	return *column->unit ? column->unit : "(none)";
}

static void report_lone_column(struct content_findings *findings, const struct column *column,
			       bool is_standard)
{
	findings_add(findings, arena_printf(findings->scratch, "column %s", column->name),
		     is_standard ? "a column" : NULL, is_standard ? NULL : "a column");
}

static int pair_column(struct content_findings *findings, struct table_pair *tables,
		       const struct column *standard)
{
	const struct column *const actual = table_find(tables->actual.table, standard->name);

	if (!actual) {
		report_lone_column(findings, standard, true);
		return 0;
	}
	VEC_PUSH(findings->arena, &tables->columns,
		 (struct column_pair){ standard, actual, findings->job->tolerance });
	if (strcmp(type_name(standard), type_name(actual)) != 0)
		findings_add(findings, about_column(findings, tables, "datatype", standard),
			     type_name(standard), type_name(actual));
	if (!units_equal(standard->unit, actual->unit))
		findings_add(findings, about_column(findings, tables, "unit", standard),
			     unit_shown(standard), unit_shown(actual));
	if (findings->spec->ignore_metadata || (!standard->details && !actual->details))
		return 0;
	const struct tree *const none = tree_new(findings->scratch, TREE_MAP);

	return find_in_trees(
		findings, standard->details ? standard->details : none,
		actual->details ? actual->details : none,
		holder_named(arena_printf(findings->scratch, "column %s,", standard->name)));
}

static const char *column_names(const struct table *table, struct arena *arena)
{
	struct strings names = { 0 };

	for (size_t i = 0; i < table->column_count; i++)
		strings_add(arena, &names, table->columns[i].name);
	return strings_join(arena, &names, ", ");
}

/* Nothing tells the row `a,1.0` from the header `name,2020`, whose numbers are names. */
static void note_doubtful_header(struct content_findings *findings, const struct table *table)
{
	if (table->text && table->text->numeric_header_line > 0)
		findings_note(
			findings,
			"%s:%lu: the first row was taken for the header, since it holds text; if it is data, put a row of names above it",
			table->path, table->text->numeric_header_line);
}

static int pair_all_columns(struct content_findings *findings, struct table_pair *tables)
{
	const struct table *const standard = tables->standard.table, *const actual =
									     tables->actual.table;
	bool is_in_order = true;

	for (size_t i = 0; i < standard->column_count; i++)
		if (pair_column(findings, tables, &standard->columns[i]) < 0)
			return -1;
	for (size_t i = 0; i < actual->column_count; i++)
		if (!table_find(standard, actual->columns[i].name))
			report_lone_column(findings, &actual->columns[i], false);
	if (tables->columns.len < standard->column_count)
		note_doubtful_header(findings, standard);
	if (tables->columns.len < actual->column_count)
		note_doubtful_header(findings, actual);
	for (size_t i = 1; i < tables->columns.len; i++)
		is_in_order &=
			tables->columns.items[i - 1].actual < tables->columns.items[i].actual;
	if (!is_in_order)
		findings_add(findings, "order of the columns",
			     column_names(standard, findings->scratch),
			     column_names(actual, findings->scratch));
	return 0;
}

static int pair_columns(struct content_findings *findings, struct table_pair *tables)
{
	const struct strings *const names = &findings->spec->columns;
	struct column_list chosen;

	if (names->len == 0)
		return pair_all_columns(findings, tables);
	if (select_columns(&chosen, tables->standard.table, names, findings->arena, findings->err) <
	    0)
		return -1;
	for (size_t i = 0; i < chosen.len; i++)
		if (pair_column(findings, tables, chosen.items[i]) < 0)
			return -1;
	return 0;
}

/* The columns that choose and pair the rows: the standard must have them, and if the actual table
 * does not, that is the difference. */
static int find_pairing_columns(bool *are_there, struct content_findings *findings,
				const struct table_pair *tables)
{
	const struct compare_spec *const spec = findings->spec;
	struct strings names = { 0 };
	struct column_list pairing;

	strings_extend(findings->scratch, &names, &spec->keys);
	for (size_t i = 0; i < findings->job->row_filters.len; i++)
		strings_add(findings->scratch, &names, findings->job->row_filters.items[i].column);
	if (spec->along)
		strings_add(findings->scratch, &names, spec->along);
	if (select_columns(&pairing, tables->standard.table, &names, findings->scratch,
			   findings->err) < 0)
		return -1;
	*are_there = true;
	for (size_t i = 0; i < pairing.len && *are_there; i++) {
		*are_there = table_find(tables->actual.table, names.items[i]) != NULL;
		if (!*are_there && spec->columns.len > 0 &&
		    !strings_contain(&spec->columns, names.items[i]))
			report_lone_column(findings, pairing.items[i], true);
	}
	if (!*are_there)
		findings_note(findings, "the rows cannot be paired off without that column");
	return 0;
}

static int choose_rows(struct table_pair *tables, const struct content_findings *findings)
{
	const struct compare_spec *const spec = findings->spec;
	const struct table *const standard = tables->standard.table, *const actual =
									     tables->actual.table;
	struct arena *const arena = findings->arena;
	struct error *const err = findings->err;

	if (select_rows(&tables->standard, standard, &findings->job->row_filters, arena, err) < 0 ||
	    select_rows(&tables->actual, actual, &findings->job->row_filters, arena, err) < 0 ||
	    select_columns(&tables->standard_key, standard, &spec->keys, arena, err) < 0 ||
	    select_columns(&tables->actual_key, actual, &spec->keys, arena, err) < 0)
		return -1;
	if (tables->standard.count == 0 && tables->actual.count == 0 && !spec->allow_no_rows &&
	    findings->out->values.total == 0)
		return error_set(err, IN_FILE(standard->path),
				 "nothing to compare: neither table has a row%s",
				 findings->job->row_filters.len > 0 ? " that passes the filters" :
								      "");
	return 0;
}

static bool may_hold_numbers(const struct column *column)
{
	return column->datatype != DATATYPE_STRING && column->datatype != DATATYPE_BOOL;
}

/* A column drops out of the search once it has a value too large for the cap to matter, which is
 * mostly its first. */
static void cap_tolerances(struct table_pair *tables, const struct content_findings *findings)
{
	const double enough = uncapped_magnitude(findings);
	const size_t count = tables->columns.len;
	double *const largest = ARENA_ARRAY(findings->scratch, double, count);
	bool is_searching = true;
	struct row row;

	if (enough == 0)
		return;
	row_init(&row, tables->standard.table);
	for (size_t position = 0; position < tables->standard.count && is_searching; position++) {
		row_load(&row, selected_row(&tables->standard, position));
		is_searching = false;
		for (size_t i = 0; i < count; i++) {
			const struct column *const column = tables->columns.items[i].standard;

			if (largest[i] >= enough || !may_hold_numbers(column))
				continue;
			const struct cell cell = row_cell(&row, column);

			if (cell.kind == CELL_NUMBER && isfinite(cell.number))
				largest[i] = MAX(largest[i], fabs(cell.number));
			is_searching = true;
		}
	}
	row_release(&row);
	for (size_t i = 0; i < count; i++) {
		struct tolerance *const capped = ARENA_NEW(findings->arena, struct tolerance);

		*capped = capped_tolerance(findings, largest[i]);
		tables->columns.items[i].tolerance = capped;
	}
}

static bool is_untyped(const struct table *table)
{
	return table->column_count > 0 && table->columns[0].datatype == DATATYPE_ANY;
}

static int find_in_metadata(struct content_findings *findings, const struct table *standard,
			    const struct table *actual)
{
	if (is_untyped(standard) && is_untyped(actual))
		return find_in_trees(findings, standard->meta, actual->meta, holder_named(""));
	if (findings->spec->ignore_metadata)
		return 0;
	return find_in_trees(findings, standard->meta, actual->meta, holder_named("metadata"));
}

static int find_in_columns_and_rows(struct content_findings *findings, const struct table *standard,
				    const struct table *actual, const struct part *array)
{
	struct table_pair tables = { select_all(standard), select_all(actual), .array = array };
	bool can_pair_rows;

	if (pair_columns(findings, &tables) < 0 ||
	    find_in_metadata(findings, standard, actual) < 0 ||
	    find_pairing_columns(&can_pair_rows, findings, &tables) < 0)
		return -1;
	if (!can_pair_rows)
		return 0;
	if (choose_rows(&tables, findings) < 0)
		return -1;
	cap_tolerances(&tables, findings);
	return findings->spec->along ? find_along_column(findings, &tables) :
				       find_in_rows(findings, &tables);
}

static const char *empty_rows_hint(const struct table *table, struct arena *arena)
{
	const size_t count = table->text ? table->text->empty_rows : 0;

	if (count == 0)
		return NULL;
	return arena_printf(
		arena,
		"%s has %zu row%s of nothing but delimiters, read as empty cells; delete any that a spreadsheet saved for a blank line",
		table->path, count, plural(count));
}

int find_in_tables(struct content_findings *findings, const struct table *standard,
		   const struct table *actual, const struct part *array)
{
	const size_t earlier = findings->out->values.total;
	const int result = find_in_columns_and_rows(findings, standard, actual, array);
	const struct table *const tables[] = { standard, actual };

	for (size_t i = 0; i < ARRAY_LEN(tables); i++) {
		const char *const hint = empty_rows_hint(tables[i], findings->scratch);

		if (hint && result < 0)
			return error_set(findings->err, NOWHERE, "%s; %s", findings->err->message,
					 hint);
		if (hint && findings->out->values.total > earlier)
			findings_note(findings, "%s", hint);
	}
	return result;
}
