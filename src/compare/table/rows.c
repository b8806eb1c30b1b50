#include <inttypes.h>

#include "base/machine.h"
#include "base/plural.h"
#include "compare/table/tables.h"
#include "compare/tree/trees.h"
#include "compare/value/scalars.h"
#include "table/json.h"
#include "table/keys.h"

enum { MAX_CELLS_SHOWN = 8, LOOKAHEAD = 8 };

/* Which actual row goes with each standard row.  Both are known by their selected positions. */
struct pairing {
	const struct table_pair *tables;
	uint32_t *partners; /* NO_ROW for none; NULL if they pair off in order */
	size_t count; /* of standard positions to visit */
	bool needs_values; /* even of cells that are written alike */
	bool skips_identical; /* rows of the same bytes */
	bool may_hold_lists; /* both tables */
};

/* One thread's share of the rows. */
struct worker {
	const struct pairing *pairing;
	size_t start, end;
	struct content_findings findings;
	struct difference found;
	int result;

	struct row standard, actual;
	const struct column_pair *columns; /* the cell being compared */

	struct movement **movements; /* of each column, once it has one; worded only at the end */
	size_t quoting_row; /* the standard row, from 1, that the next member is about */
	bool quotes_only_text;

	/* The worst number so far, which is worded only at the end. */
	size_t worst_standard, worst_actual;
	const struct column_pair *worst_columns;
	struct scalar_verdict worst;

	struct error err; /* last, to keep two workers' busy members off one cache line */
};

static const char *indices_of(const struct part *array, size_t element, struct arena *arena)
{
	const char *text = "";

	for (size_t axis = array->rank; axis-- > 0;) {
		text = arena_printf(arena, "%s%" PRIu64 "%s", axis ? "," : "[",
				    element % array->shape[axis], *text ? text : "]");
		element /= array->shape[axis];
	}
	return text;
}

static const char *name_of_row(const struct table_pair *tables, const struct row *row,
			       struct arena *arena)
{
	const bool is_standard = row->table == tables->standard.table;

	if (tables->standard_key.len > 0)
		return arena_printf(
			arena, "row %s",
			key_text(arena, row,
				 is_standard ? &tables->standard_key : &tables->actual_key));
	return tables->array ? indices_of(tables->array, row->index, arena) :
			       row_name(arena, row->table, row->index);
}

static const char *name_of_cell(const void *context, struct arena *arena)
{
	const struct worker *const worker = context;
	const struct table_pair *const tables = worker->pairing->tables;
	const char *const row = name_of_row(tables, &worker->actual, arena);

	if (tables->array && tables->array->kind == PART_ARRAY)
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

static void add_to_movement(struct worker *worker, const struct scalar_verdict *verdict)
{
	const struct table_pair *const tables = worker->pairing->tables;
	const bool is_array = tables->array && tables->array->kind == PART_ARRAY;
	struct moved_value value = moved_value_of(verdict);

	if (!worker->movements)
		worker->movements =
			ARENA_ARRAY(worker->findings.arena, struct movement *, tables->columns.len);
	struct movement **const slot = &worker->movements[worker->columns - tables->columns.items];

	if (!*slot)
		*slot = findings_movement(&worker->findings,
					  is_array ? "" : worker->columns->standard->name);
	value.row = worker->standard.index;
	value.actual_row = worker->actual.index;
	movement_add(*slot, &value);
}

/* Whether the rows in hand are known by their first cell, as by a step or a time. */
static bool is_named_by_first_cell(const struct worker *worker)
{
	const struct table_pair *const tables = worker->pairing->tables;
	const struct column_pair *const first = tables->columns.items;

	return !tables->array && tables->standard_key.len == 0 && first != worker->columns &&
	       first->standard == tables->standard.table->columns &&
	       cells_equal(row_cell(&worker->standard, first->standard),
			   row_cell(&worker->actual, first->actual));
}

/* Load two rows, and give their short name: "Step 250". */
static const char *load_and_name(struct worker *worker, size_t standard, size_t actual)
{
	const struct table_pair *const tables = worker->pairing->tables;
	const struct column *const first = tables->standard.table->columns;
	struct arena *const arena = worker->findings.arena;

	row_load(&worker->standard, standard);
	row_load(&worker->actual, actual);
	if (!is_named_by_first_cell(worker))
		return name_of_row(tables, &worker->actual, arena);
	return arena_printf(arena, "%s %s", first->name,
			    cell_shown(arena, row_cell(&worker->standard, first)));
}

static void describe_movement(struct worker *worker, struct movement *movement)
{
	const struct table_pair *const tables = worker->pairing->tables;
	const struct moved_example *const first = &movement->examples[EXAMPLE_FIRST];
	struct arena *const arena = worker->findings.arena;

	for (struct moved_example *example = movement->examples;
	     example < movement->examples + EXAMPLE_KINDS; example++) {
		if (example->count == 0)
			continue;
		example->where =
			load_and_name(worker, example->value.row, example->value.actual_row);
		example_describe(
			example, example->where,
			cell_shown(arena, row_cell(&worker->standard, worker->columns->standard)),
			cell_shown(arena, row_cell(&worker->actual, worker->columns->actual)),
			arena);
	}
	if (first->count == 0 || tables->array || worker->pairing->partners ||
	    tables->standard.rows || tables->actual.rows)
		return;
	movement->starts_in_first_row = first->value.row == 0;
	if (first->value.row > 0)
		movement->row_before =
			load_and_name(worker, first->value.row - 1, first->value.row - 1);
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
				.column =
					(size_t)(columns - worker->pairing->tables->columns.items),
				.row = worker->actual.index },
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

static int compare_cell(struct worker *worker)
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

static int compare_share(struct worker *worker)
{
	const struct pairing *const pairing = worker->pairing;
	const struct table_pair *const tables = pairing->tables;
	const bool is_in_step = pairing->skips_identical && !pairing->partners &&
				!tables->standard.rows && !tables->actual.rows;

	for (size_t position = worker->start; position < worker->end; position++) {
		if (is_in_step)
			position += identical_row_run(tables->standard.table, tables->actual.table,
						      position, worker->end);
		const size_t partner = pairing->partners ? pairing->partners[position] : position;

		if (pairing->partners && position + LOOKAHEAD < worker->end &&
		    pairing->partners[position + LOOKAHEAD] != NO_ROW)
			table_prefetch_row(tables->actual.table,
					   selected_row(&tables->actual,
							pairing->partners[position + LOOKAHEAD]));
		if (partner == NO_ROW)
			continue;
		const size_t standard = selected_row(&tables->standard, position);
		const size_t actual = selected_row(&tables->actual, partner);

		if (pairing->skips_identical &&
		    rows_identical(tables->standard.table, standard, tables->actual.table, actual))
			continue;
		row_load(&worker->standard, standard);
		row_load(&worker->actual, actual);
		for (size_t i = 0; i < tables->columns.len; i++) {
			worker->columns = &tables->columns.items[i];
			if (compare_cell(worker) < 0)
				return -1;
		}
	}
	return 0;
}

static void work(void *context, size_t index)
{
	struct worker *const worker = (struct worker *)context + index;
	const struct discrepancy *const worst = &worker->found.values.worst;

	row_init(&worker->standard, worker->pairing->tables->standard.table);
	row_init(&worker->actual, worker->pairing->tables->actual.table);
	worker->result = compare_share(worker);
	if (worst->is_numeric && !worst->where) {
		row_load(&worker->standard, worker->worst_standard);
		row_load(&worker->actual, worker->worst_actual);
		worker->columns = worker->worst_columns;
		describe_cell(worker, KEEP_WORST, &worker->worst);
	}
	for (size_t i = 0; worker->movements && i < worker->pairing->tables->columns.len; i++) {
		worker->columns = &worker->pairing->tables->columns.items[i];
		if (worker->movements[i])
			describe_movement(worker, worker->movements[i]);
	}
	row_release(&worker->standard);
	row_release(&worker->actual);
}

static int compare_pairs(struct content_findings *findings, const struct pairing *pairing)
{
	const size_t count = findings->job->request->watch ? 1 : workers_for_rows(pairing->count);
	struct worker *const workers = ARENA_ARRAY(findings->scratch, struct worker, count);
	int result = 0;

	for (size_t i = 0; i < count; i++) {
		struct worker *const worker = &workers[i];
		struct arena *const arena = count > 1 ? arena_new() : findings->arena;

		if (count > 1)
			arena_adopt(findings->arena, arena);
		worker->pairing = pairing;
		worker->start = pairing->count * i / count;
		worker->end = pairing->count * (i + 1) / count;
		worker->findings = findings_begin(&worker->found, SHAPE_TABLE, findings->job, arena,
						  &worker->err);
		worker->findings.spec = findings->spec;
		worker->findings.part = findings->part;
	}
	run_in_parallel(work, workers, count);
	for (struct worker *worker = workers; worker < workers + count; worker++) {
		if (findings_end(&worker->findings, worker->result) < 0 && result == 0)
			result = error_set(findings->err, NOWHERE, "%s", worker->err.message);
		findings_merge(findings, &worker->found);
	}
	return result;
}

static const char *row_shown(const struct row *row, struct arena *arena)
{
	struct strings cells = { 0 };

	for (size_t i = 0; i < MIN(row->table->column_count, (size_t)MAX_CELLS_SHOWN); i++)
		strings_add(arena, &cells,
			    cell_shown(arena, row_cell(row, &row->table->columns[i])));
	if (row->table->column_count > MAX_CELLS_SHOWN)
		strings_add(arena, &cells, "...");
	return strings_join(arena, &cells, ", ");
}

/* `side` is one of the two in `tables`. */
static void report_lone_row(struct content_findings *findings, const struct table_pair *tables,
			    const struct row_selection *side, size_t position, const char *remark)
{
	struct arena *const scratch = findings->scratch;
	const bool is_standard = side == &tables->standard;
	const struct column_list *const key =
		is_standard ? &tables->standard_key : &tables->actual_key;
	const struct scalar_verdict verdict = { 0 };
	const unsigned keep = findings_count(findings, &verdict);
	struct movement *const movement =
		findings_movement(findings, is_standard ? "missing rows" : "new rows");
	const bool is_example = movement_add(movement, &(struct moved_value){ .is_word = true });
	struct row row;

	if (!keep && !is_example)
		return;
	row_init(&row, side->table);
	row_load(&row, selected_row(side, position));
	const char *const cells = row_shown(&row, scratch);
	const char *const where =
		arena_printf(scratch, "%s%s", name_of_row(tables, &row, scratch), remark);
	const char *const standard = is_standard ? cells : NULL;
	const char *const actual = is_standard ? NULL : cells;

	findings_describe(findings, keep, &verdict, where, standard, actual);
	if (is_example)
		example_describe(&movement->examples[EXAMPLE_WORD], where, standard, actual,
				 findings->arena);
	for (size_t i = 0; i < key->len && !findings->has_explained_keys; i++) {
		const struct cell cell = row_cell(&row, key->items[i]);

		findings->has_explained_keys =
			key->items[i]->datatype == DATATYPE_ANY && cell.kind == CELL_NUMBER &&
			slice_find(cell.text, slice_of(".")) && slice_ends_with(cell.text, "0");
		if (findings->has_explained_keys)
			findings_note(
				findings,
				"keys pair off as they are written, so the last 0 of %.*s counts",
				SLICE_ARG(cell.text));
	}
	row_release(&row);
}

static int refuse_repeated_key(const struct content_findings *findings,
			       const struct table_pair *tables, size_t first, size_t second)
{
	const struct row_selection *const rows = &tables->standard;
	struct arena *const scratch = findings->scratch;
	struct row row;

	row_init(&row, rows->table);
	row_load(&row, selected_row(rows, second));
	(void)error_set(findings->err, table_row_location(rows->table, row.index),
			"the key %s is not unique: %s has it too",
			key_text(scratch, &row, &tables->standard_key),
			row_name(scratch, rows->table, selected_row(rows, first)));
	row_release(&row);
	return -1;
}

static int pair_by_key(struct pairing *pairing, struct content_findings *findings)
{
	const struct table_pair *const tables = pairing->tables;
	const size_t count = pairing->count = tables->standard.count;
	const uint32_t *const first_alike =
		keys_first_alike_in_both(&tables->standard, &tables->standard_key, &tables->actual,
					 &tables->actual_key, findings->scratch);

	pairing->partners = ARENA_ARRAY(findings->scratch, uint32_t, count);
	for (size_t position = 0; position < count; position++) {
		if (first_alike[position] != position)
			return refuse_repeated_key(findings, tables, first_alike[position],
						   position);
		pairing->partners[position] = NO_ROW;
	}
	for (uint32_t position = 0; position < tables->actual.count; position++) {
		const uint32_t first = first_alike[count + position];

		if (first < count && pairing->partners[first] == NO_ROW)
			pairing->partners[first] = position;
		else
			report_lone_row(findings, tables, &tables->actual, position,
					first == count + position ? "" : " (a repeated key)");
	}
	for (size_t position = 0; position < count; position++)
		if (pairing->partners[position] == NO_ROW)
			report_lone_row(findings, tables, &tables->standard, position, "");
	return 0;
}

static bool needs_values(const struct content_findings *findings, const struct table_pair *tables)
{
	for (size_t i = 0; i < tables->columns.len; i++)
		if (tables->columns.items[i].is_negated)
			return true;
	return findings->job->request->watch;
}

int find_in_rows(struct content_findings *findings, const struct table_pair *tables)
{
	const struct row_selection *const standard = &tables->standard;
	const struct row_selection *const actual = &tables->actual;
	const struct row_selection *const longer =
		standard->count > actual->count ? standard : actual;
	struct pairing pairing = {
		.tables = tables,
		.count = MIN(standard->count, actual->count),
		.needs_values = needs_values(findings, tables),
		.may_hold_lists = table_may_hold_lists(standard->table) &&
				  table_may_hold_lists(actual->table),
	};

	pairing.skips_identical =
		!pairing.needs_values && tables_laid_out_alike(standard->table, actual->table);
	if (standard->count != actual->count)
		findings_note(findings, "the standard has %zu row%s, and the actual table %zu",
			      standard->count, plural(standard->count), actual->count);
	if (tables->standard_key.len > 0)
		return pair_by_key(&pairing, findings) < 0 ? -1 : compare_pairs(findings, &pairing);
	if (standard->table != actual->table && compare_pairs(findings, &pairing) < 0)
		return -1;
	for (size_t position = pairing.count; position < longer->count; position++)
		report_lone_row(findings, tables, longer, position, "");
	return 0;
}
