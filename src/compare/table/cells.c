/* Comparing two cells of a worker's rows, and wording those that differ. */
#include <inttypes.h>

#include "compare/table/worker.h"
#include "compare/tree/trees.h"
#include "compare/value/scalars.h"
#include "table/json.h"
#include "table/keys.h"

const char *indices_of(const struct part *array, size_t element, struct arena *arena)
{
	const char *text = "";

	for (size_t axis = array->rank; axis-- > 0;) {
		text = arena_printf(arena, "%s%" PRIu64 "%s", axis ? "," : "[",
				    element % array->shape[axis], *text ? text : "]");
		element /= array->shape[axis];
	}
	return text;
}

const char *name_of_row(const struct table_pair *tables, const struct row *row, size_t index,
			struct arena *arena)
{
	const bool is_standard = row->table == tables->standard.table;

	if (tables->standard_key.len > 0)
		return arena_printf(
			arena, "row %s",
			key_text(arena, row,
				 is_standard ? &tables->standard_key : &tables->actual_key));
	return tables->array ? indices_of(tables->array, index, arena) :
			       row_name(arena, row->table, index);
}

/* The place in the whole table of one of the rows in hand. */
static size_t whole_index(const struct worker *worker, size_t index)
{
	return worker->box ? box_row(worker->box, worker->pairing->tiling->shape, index) : index;
}

static const char *name_of_actual_row(const struct worker *worker, struct arena *arena)
{
	return name_of_row(worker->tables, &worker->actual,
			   whole_index(worker, worker->actual.index), arena);
}

static const char *name_of_cell(const void *context, struct arena *arena)
{
	const struct worker *const worker = context;
	const struct table_pair *const tables = worker->tables;
	const char *const row = name_of_actual_row(worker, arena);

	if (is_lone_column(tables))
		return row;
	return arena_printf(arena, "%s%scolumn %s", row, *row ? ", " : "",
			    worker->columns->standard->name);
}

static void describe_cell(struct worker *worker, unsigned keep,
			  const struct scalar_verdict *verdict)
{
	struct arena *const scratch = worker->findings.scratch;

	findings_describe(
		&worker->findings, keep, verdict, name_of_cell(worker, scratch),
		cell_shown(scratch, row_cell(&worker->standard, worker->columns->standard)),
		cell_shown(scratch, row_cell(&worker->actual, worker->columns->actual)));
}

static struct slice actual_word(const struct worker *worker)
{
	const struct slice text = row_cell(&worker->actual, worker->columns->actual).text;

	return text.ptr ? text : slice_of("");
}

/* A column without a header has only its number. */
static const char *movement_name(const struct worker *worker)
{
	const char *const name = worker->columns->standard->name;

	if (is_lone_column(worker->tables))
		return "";
	return *name && !name[strspn(name, "0123456789")] ?
		       arena_printf(worker->findings.scratch, "column %s", name) :
		       name;
}

static void add_to_movement(struct worker *worker, const struct scalar_verdict *verdict)
{
	const struct table_pair *const tables = worker->tables;
	struct moved_value value = moved_value_of(&worker->findings, verdict);

	if (!worker->movements)
		worker->movements = ARENA_ARRAY(worker->findings.arena, struct column_movement,
						tables->columns.len);
	struct column_movement *const slot =
		&worker->movements[worker->columns - tables->columns.items];

	if (!slot->movement)
		slot->movement = findings_movement(&worker->findings, movement_name(worker));
	value.row = worker->standard.index;
	value.actual_row = worker->actual.index;
	slot->unworded |= value.is_word ?
				  movement_add_word(slot->movement, &value, actual_word(worker)) :
				  movement_add(slot->movement, &value);
}

/* Whether the rows in hand are known by their first cell, as by a step or a time. */
static bool is_named_by_first_cell(const struct worker *worker)
{
	const struct table_pair *const tables = worker->tables;
	const struct column_pair *const first = tables->columns.items;

	return !tables->array && tables->standard_key.len == 0 && first != worker->columns &&
	       first->standard == tables->standard.table->columns &&
	       cells_equal(row_cell(&worker->standard, first->standard),
			   row_cell(&worker->actual, first->actual));
}

/* Load two rows, and give their short name: "Step 250". */
static const char *load_and_name(struct worker *worker, size_t standard, size_t actual)
{
	const struct table_pair *const tables = worker->tables;
	const struct column *const first = tables->standard.table->columns;
	struct arena *const arena = worker->findings.scratch;

	row_load(&worker->standard, standard);
	row_load(&worker->actual, actual);
	if (!is_named_by_first_cell(worker))
		return name_of_actual_row(worker, arena);
	return arena_printf(arena, "%s %s", first->name,
			    cell_shown(arena, row_cell(&worker->standard, first)));
}

static void describe_example(struct worker *worker, struct moved_example *example)
{
	struct arena *const scratch = worker->findings.scratch;
	struct moved_value *const value = &example->value;
	const char *const where = load_and_name(worker, value->row, value->actual_row);

	example_describe(
		example, where,
		cell_shown(scratch, row_cell(&worker->standard, worker->columns->standard)),
		cell_shown(scratch, row_cell(&worker->actual, worker->columns->actual)),
		worker->findings.arena);
	value->row = whole_index(worker, value->row);
	value->actual_row = whole_index(worker, value->actual_row);
}

/* Where a column starts to differ, if its rows follow one another. */
static void describe_start(struct worker *worker, struct movement *movement)
{
	const struct table_pair *const tables = worker->tables;
	const size_t row = movement->examples[EXAMPLE_FIRST].value.row;
	const size_t index = whole_index(worker, row);
	struct arena *const arena = worker->findings.arena;

	if (tables->array || worker->pairing->partners || tables->standard.rows ||
	    tables->actual.rows)
		return;
	movement->starts_in_first_row = index == 0;
	if (row > 0)
		movement->row_before = arena_strdup(arena, load_and_name(worker, row - 1, row - 1));
	else if (index > 0)
		movement->row_before = row_name(arena, tables->actual.table, index - 1);
}

static void describe_movement(struct worker *worker, struct column_movement *found)
{
	if (found->unworded & 1U << EXAMPLE_FIRST)
		describe_start(worker, found->movement);
	for (enum example_kind kind = 0; kind < EXAMPLE_KINDS; kind++)
		if (found->unworded && found->movement->examples[kind].count > 0 &&
		    !found->movement->examples[kind].where)
			describe_example(worker, &found->movement->examples[kind]);
	found->unworded = 0;
}

void describe_findings(struct worker *worker)
{
	const struct discrepancy *const worst = &worker->found.values.worst;

	arena_reset(worker->findings.scratch);
	if (worst->is_numeric && !worst->where) {
		row_load(&worker->standard, worker->worst_standard);
		row_load(&worker->actual, worker->worst_actual);
		worker->columns = worker->worst_columns;
		describe_cell(worker, KEEP_WORST, &worker->worst);
	}
	for (size_t i = 0; worker->movements && i < worker->tables->columns.len; i++) {
		worker->columns = &worker->tables->columns.items[i];
		describe_movement(worker, &worker->movements[i]);
	}
}

static void report_cell(struct worker *worker, const struct scalar_verdict *verdict)
{
	const unsigned keep = findings_count(&worker->findings, verdict);

	add_to_movement(worker, verdict);
	if (worker->columns->misses)
		++*worker->columns->misses;
	if (keep & KEEP_LISTED)
		describe_cell(worker, KEEP_LISTED, verdict);
	if (keep & KEEP_WORST) {
		worker->worst_standard = worker->standard.index;
		worker->worst_actual = worker->actual.index;
		worker->worst_columns = worker->columns;
		worker->worst = *verdict;
	}
}

static const struct tree *tree_in_cell(struct cell cell, const struct content_findings *findings)
{
	const struct tree *tree = NULL;
	struct error ignored;

	if (cell.kind == CELL_JSON &&
	    json_read(&tree, cell.text, NOWHERE, findings->scratch, &ignored) == 0)
		return tree;
	if (cell.kind == CELL_STRING && findings->spec->json_in_strings)
		return json_in_string(cell.text, findings->scratch);
	return NULL;
}

static int compare_values(struct worker *worker)
{
	const struct cell standard = row_cell(&worker->standard, worker->columns->standard);
	struct cell actual = row_cell(&worker->actual, worker->columns->actual);
	struct content_findings *const findings = &worker->findings;
	char negated[NEGATED_TEXT_SIZE];
	struct scalar_verdict verdict;

	if (worker->columns->is_negated)
		actual = negated_cell(actual, negated);
	if (standard.kind >= CELL_STRING && !cells_equal(standard, actual)) {
		arena_reset(findings->scratch);
		const struct tree *const in_standard = tree_in_cell(standard, findings);
		const struct tree *const in_actual =
			in_standard ? tree_in_cell(actual, findings) : NULL;

		if (in_actual)
			return find_in_trees(findings, in_standard, in_actual,
					     (struct tree_holder){ name_of_cell, worker,
								   worker->columns->rule });
	}
	if (compare_cells(&verdict, standard, actual, worker->columns->tolerance, findings) < 0)
		return -1;
	const struct column_pair *const columns = worker->columns;

	if (worker->pairing->needs_values)
		watch_cells(
			(struct compared_cell){
				.name = columns->standard->name,
				.column = (size_t)(columns - worker->tables->columns.items),
				.row = whole_index(worker, worker->actual.index),
				.is_in_array = is_lone_column(worker->tables),
				.array = worker->tables->array },
			standard, actual, &verdict, columns->tolerance, findings);
	if (!verdict.same)
		report_cell(worker, &verdict);
	return 0;
}

static bool has_unquoted_number(const struct row *row)
{
	for (size_t i = 0; i < row->table->column_count; i++)
		if (!row_is_quoted(row, &row->table->columns[i]) &&
		    row_cell(row, &row->table->columns[i]).kind == CELL_NUMBER)
			return true;
	return false;
}

/* Quotes mark text, such as the version "3.10", unless the writer puts them round every number.
 * The lists 10,2 and 10,20 differ too. */
static bool are_texts_despite_digits(struct worker *worker)
{
	const struct column_pair *const columns = worker->columns;

	if (worker->pairing->may_hold_lists && !columns->tolerance &&
	    !columns->rule->allows_any_sign)
		return row_cell(&worker->standard, columns->standard).kind == CELL_NUMBER;
	if (!row_is_quoted(&worker->standard, columns->standard) ||
	    !row_is_quoted(&worker->actual, columns->actual) ||
	    row_cell(&worker->standard, columns->standard).kind != CELL_NUMBER)
		return false;
	if (!columns->tolerance && !columns->rule->allows_any_sign)
		return true;
	if (worker->quoting_row != worker->standard.index + 1) {
		worker->quoting_row = worker->standard.index + 1;
		worker->quotes_only_text = has_unquoted_number(&worker->standard);
	}
	return worker->quotes_only_text;
}

int compare_cell(struct worker *worker)
{
	const struct column_pair *const columns = worker->columns;
	const struct slice standard = row_text(&worker->standard, columns->standard);
	const struct slice actual = row_text(&worker->actual, columns->actual);
	const bool needs_values = worker->pairing->needs_values;
	struct scalar_verdict verdict;

	if (!standard.ptr || !actual.ptr ||
	    columns->standard->datatype != columns->actual->datatype)
		return compare_values(worker);
	if (slice_equal(standard, actual))
		return needs_values ? compare_values(worker) : 0;
	if (are_texts_despite_digits(worker))
		verdict = (struct scalar_verdict){ 0 };
	else if (needs_values || !columns->tolerance ||
		 !compare_number_texts(&verdict, standard, actual, columns->standard->datatype,
				       columns->tolerance, &worker->findings))
		return compare_values(worker);
	if (!verdict.same)
		report_cell(worker, &verdict);
	return 0;
}
