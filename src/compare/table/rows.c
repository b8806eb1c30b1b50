/* Pairing the rows of two tables off, and sharing the pairs out among threads. */
#include "base/machine.h"
#include "base/plural.h"
#include "compare/table/worker.h"
#include "table/keys.h"

enum { MAX_CELLS_SHOWN = 8, LOOKAHEAD = 8, MAX_LISTED_ELEMENTS = 10 };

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
	describe_findings(worker);
	return 0;
}

static void work(void *context, size_t index)
{
	struct worker *const worker = (struct worker *)context + index;

	row_init(&worker->standard, worker->tables->standard.table);
	row_init(&worker->actual, worker->tables->actual.table);
	worker->result = worker->pairing->tiling ? compare_pieces(worker) : compare_share(worker);
	row_release(&worker->standard);
	row_release(&worker->actual);
}

/* The first elements of an array say little, so list the worst, and one that is no number. */
static void shorten_list(struct content_findings *found, size_t element_count)
{
	struct discrepancies *const values = &found->out->values;
	size_t kept = 0;

	for (size_t i = 0; i < values->len && kept == 0; i++)
		if (!values->items[i].is_numeric)
			values->items[kept++] = values->items[i];
	values->len = kept;
	if (values->worst.where)
		VEC_PUSH(found->arena, values, values->worst);
	findings_note(found, "%zu of %zu values differ", values->total,
		      MAX(element_count, values->total));
}

static void merge_workers(struct content_findings *findings, const struct worker *workers,
			  size_t count)
{
	const struct pairing *const pairing = workers->pairing;
	struct content_findings all = *findings;
	struct difference found = { SHAPE_TABLE };

	all.out = &found;
	for (size_t i = 0; i < count; i++)
		findings_merge(&all, &workers[i].found);
	if (pairing->tables->array && found.values.total > MAX_LISTED_ELEMENTS)
		shorten_list(&all, pairing->count * pairing->tables->columns.len);
	findings_merge(findings, &found);
}

static size_t workers_for(const struct pairing *pairing, const struct content_findings *findings)
{
	if (pairing->tiling)
		return pairing->tiling->threads;
	return findings->job->request->watch ? 1 : workers_for_rows(pairing->count);
}

static int compare_pairs(struct content_findings *findings, const struct pairing *pairing)
{
	const size_t count = workers_for(pairing, findings);
	const size_t shared = pairing->tiling ? pairing->tiling->count : pairing->count;
	struct worker *const workers = ARENA_ARRAY(findings->scratch, struct worker, count);
	int result = 0;

	for (size_t i = 0; i < count; i++) {
		struct worker *const worker = &workers[i];
		struct arena *const arena = count > 1 ? arena_new() : findings->arena;

		if (count > 1)
			arena_adopt(findings->arena, arena);
		worker->pairing = pairing;
		worker->tables = pairing->tables;
		worker->start = shared * i / count;
		worker->end = shared * (i + 1) / count;
		worker->findings = findings_begin(&worker->found, SHAPE_TABLE, findings->job, arena,
						  &worker->err);
		worker->findings.spec = findings->spec;
		worker->findings.part = findings->part;
	}
	run_in_parallel(work, workers, count);
	for (struct worker *worker = workers; worker < workers + count; worker++)
		if (findings_end(&worker->findings, worker->result) < 0 && result == 0)
			result = error_set(findings->err, NOWHERE, "%s", worker->err.message);
	if (result == 0)
		merge_workers(findings, workers, count);
	return result;
}

/* Stored tables that pair off row by row need not be in memory whole. */
static int compare_in_step(struct content_findings *findings, struct pairing pairing)
{
	const struct table_pair *const tables = pairing.tables;
	const struct table *const standard = tables->standard.table, *const actual =
									     tables->actual.table;
	const uint64_t rows = pairing.count;

	if (rows == 0)
		return 0;
	if (standard->text || actual->text || tables->standard.rows || tables->actual.rows)
		return compare_pairs(findings, &pairing);
	const struct tiling tiling =
		tiling_for(standard, actual, tables->array ? tables->array->shape : &rows,
			   tables->array ? tables->array->rank : 1, findings->job->request->watch);

	pairing.tiling = &tiling;
	return compare_pairs(findings, &pairing);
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

static struct movement *lone_rows(struct content_findings *findings, bool is_standard)
{
	return findings_movement(findings, is_standard ? "missing rows" : "new rows");
}

/* `side` is one of the two in `tables`.  Its rows come after `skipped` others. */
static void report_lone_row(struct content_findings *findings, const struct table_pair *tables,
			    const struct row_selection *side, size_t position, size_t skipped,
			    const char *remark)
{
	struct arena *const scratch = findings->scratch;
	const bool is_standard = side == &tables->standard;
	const struct column_list *const key =
		is_standard ? &tables->standard_key : &tables->actual_key;
	const struct scalar_verdict verdict = { 0 };
	const unsigned keep = findings_count(findings, &verdict);
	struct movement *const movement = lone_rows(findings, is_standard);
	const bool is_example = movement_add(movement, &(struct moved_value){ .is_word = true });
	struct row row;

	if (!keep && !is_example)
		return;
	row_init(&row, side->table);
	row_load(&row, selected_row(side, position));
	const char *const cells = row_shown(&row, scratch);
	const char *const where = arena_printf(
		scratch, "%s%s", name_of_row(tables, &row, skipped + row.index, scratch), remark);
	const char *const standard = is_standard ? cells : NULL;
	const char *const actual = is_standard ? NULL : cells;

	findings->out->values.is_abridged |= side->table->column_count > MAX_CELLS_SHOWN;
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
			report_lone_row(findings, tables, &tables->actual, position, 0,
					first == count + position ? "" : " (a repeated key)");
	}
	for (size_t position = 0; position < count; position++)
		if (pairing->partners[position] == NO_ROW)
			report_lone_row(findings, tables, &tables->standard, position, 0, "");
	return 0;
}

/* The rows from `first` on, which only the longer table has.  Of a source, only those are read
 * that can be listed. */
static int report_further_rows(struct content_findings *findings, struct table_pair tables,
			       size_t first)
{
	const bool is_standard = tables.standard.count > first;
	struct row_selection *const side = is_standard ? &tables.standard : &tables.actual;
	const size_t count = side->count - first, listed = MIN(count, (size_t)MAX_LISTED_VALUES);
	struct piece piece;

	if (!side->table->source || count == 0) {
		for (size_t position = first; position < side->count; position++)
			report_lone_row(findings, &tables, side, position, 0, "");
		return 0;
	}
	piece_init(&piece);
	const int result = piece_read(&piece, side->table, side->table->source->shape,
				      &(struct box){ 1, { first }, { listed } }, findings->err);

	*side = select_all(&piece.table);
	for (size_t position = 0; position < listed && result == 0; position++)
		report_lone_row(findings, &tables, side, position, first, "");
	findings->out->values.total += count - listed;
	lone_rows(findings, is_standard)->examples[EXAMPLE_WORD].count += count - listed;
	piece_release(&piece);
	return result;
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
	if (standard->table != actual->table && compare_in_step(findings, pairing) < 0)
		return -1;
	return report_further_rows(findings, *tables, pairing.count);
}
