#include "compare/table/tables.h"

#include "base/plural.h"
#include "compare/tree/trees.h"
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
	if (is_lone_column(tables))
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

static struct value_rule **column_rules(const struct content_findings *findings,
					const struct table *table, const struct part *array)
{
	return rules_of_columns(findings->job->rules, table, findings->part,
				array && array->kind == PART_ARRAY, findings->scratch);
}

bool ignores_all_cells(const struct content_findings *findings, const struct part *part)
{
	struct value_rule *const *const rules = column_rules(findings, &part->table, part);

	for (size_t i = 0; i < part->table.column_count; i++)
		if (!rules[i]->ignores)
			return false;
	return true;
}

static bool is_abscissa(const struct compare_spec *spec, const char *column)
{
	return spec->along && strcmp(spec->along, column) == 0;
}

/* A rule for all columns passes over a key or the abscissa, but one that names it is a mistake. */
static int check_pairing_rule(const struct content_findings *findings,
			      const struct value_rule *rule)
{
	if (!rule->column || findings->job->request->rules_may_be_idle)
		return 0;
	return error_set(findings->err, rule->source ? rule->source->at : NOWHERE,
			 "column '%s' pairs the rows off, so it cannot %s", rule->column,
			 rule->ignores ? "be ignored" : "have a tolerance");
}

static int pair_column(struct content_findings *findings, struct table_pair *tables,
		       const struct column *standard, struct value_rule *rule)
{
	const struct column *const actual = table_find(tables->actual.table, standard->name);
	const bool pairs_rows = is_abscissa(findings->spec, standard->name) ||
				strings_contain(&findings->spec->keys, standard->name);

	if (pairs_rows && check_pairing_rule(findings, rule) < 0)
		return -1;
	if (!pairs_rows)
		rule_decides(findings->job->rules, rule, false);
	if (rule->ignores && !pairs_rows)
		return 0;
	if (!actual) {
		report_lone_column(findings, standard, true);
		tables->lacks_column = true;
		return 0;
	}
	VEC_PUSH(findings->arena, &tables->columns,
		 (struct column_pair){ standard, actual, pairs_rows ? NULL : rule->tolerance, rule,
				       pairs_rows });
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

static void find_new_columns(struct content_findings *findings, const struct table_pair *tables)
{
	const struct table *const actual = tables->actual.table;
	struct value_rule **rules = NULL;
	bool has_any = false;

	for (size_t i = 0; i < actual->column_count; i++) {
		if (table_find(tables->standard.table, actual->columns[i].name))
			continue;
		if (!rules)
			rules = column_rules(findings, actual, tables->array);
		if (rules[i]->ignores)
			rule_decides(findings->job->rules, rules[i], false);
		else
			report_lone_column(findings, &actual->columns[i], false);
		has_any |= !rules[i]->ignores;
	}
	if (tables->lacks_column)
		note_doubtful_header(findings, tables->standard.table);
	if (has_any)
		note_doubtful_header(findings, actual);
}

static int pair_all_columns(struct content_findings *findings, struct table_pair *tables,
			    struct value_rule *const *rules)
{
	const struct table *const standard = tables->standard.table;
	const struct table *const actual = tables->actual.table;
	bool is_in_order = true;

	for (size_t i = 0; i < standard->column_count; i++)
		if (pair_column(findings, tables, &standard->columns[i], rules[i]) < 0)
			return -1;
	find_new_columns(findings, tables);
	for (size_t i = 1; i < tables->columns.len; i++)
		is_in_order &=
			tables->columns.items[i - 1].actual < tables->columns.items[i].actual;
	if (!is_in_order)
		findings_add(findings, "order of the columns",
			     column_names(standard, findings->scratch),
			     column_names(actual, findings->scratch));
	return 0;
}

/* In a lone table the mistake is certain, and a name can be suggested. */
static int check_rule_columns(const struct content_findings *findings, const struct table *standard)
{
	const struct value_rules *const rules = findings->job->rules;
	const struct column *column;

	if (findings->part || findings->job->request->rules_may_be_idle)
		return 0;
	for (const struct value_rule *rule = rules->items; rule < rules->items + rules->len; rule++)
		if (rule->column && !rule->ignores &&
		    table_column(&column, standard, rule->column, findings->scratch,
				 findings->err) < 0)
			return error_set(findings->err, rule->source->at, "%s",
					 findings->err->message);
	return 0;
}

static int pair_columns(struct content_findings *findings, struct table_pair *tables)
{
	const struct strings *const names = &findings->spec->columns;
	const struct table *const standard = tables->standard.table;
	struct value_rule *const *const rules = column_rules(findings, standard, tables->array);
	struct column_list chosen;

	if (check_rule_columns(findings, standard) < 0)
		return -1;
	if (names->len == 0)
		return pair_all_columns(findings, tables, rules);
	if (select_columns(&chosen, tables->standard.table, names, findings->arena, findings->err) <
	    0)
		return -1;
	for (size_t i = 0; i < chosen.len; i++)
		if (pair_column(findings, tables, chosen.items[i],
				rules[chosen.items[i] - standard->columns]) < 0)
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
	if (tables->standard.count == 0 && tables->actual.count == 0 && spec->row_tests.len > 0 &&
	    findings->out->values.total == 0)
		return error_set(
			err, IN_FILE(standard->path),
			"nothing to compare: neither table has a row that passes the filters");
	return 0;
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

int find_in_paired_columns(struct content_findings *findings, const struct table_pair *tables)
{
	return findings->spec->along ? find_along_column(findings, tables) :
				       find_in_rows(findings, tables);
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
	/* With every column ignored, the number of rows does not count either. */
	if (!can_pair_rows || (tables.columns.len == 0 && findings->job->rules->has_ignored))
		return 0;
	if (choose_rows(&tables, findings) < 0 || fit_tolerances(&tables, findings) < 0)
		return -1;
	return choose_signs(&tables, findings) < 0 ? -1 : find_in_paired_columns(findings, &tables);
}

static const char *empty_rows_hint(const struct table *table, struct arena *arena)
{
	const size_t count = table->text ? table->text->empty_rows : 0;

	if (count == 0)
		return NULL;
	if (table->text->field_count == 1)
		return arena_printf(
			arena,
			"%s has %zu empty line%s, which in a table of one column is an empty cell; delete any that is only for show",
			table->path, count, plural(count));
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
