/* Each column's tolerance and sign, which may depend on all of its numbers. */
#include <math.h>

#include "compare/table/screen.h"
#include "compare/value/scalars.h"
#include "table/binary/source.h"

/* What is known of one column of the standard so far. */
struct column_size {
	double largest; /* among finite numbers */
	double scale; /* among those of them that are not written as integers */
	bool is_scanned; /* the scale is not sought cell by cell */
};

static bool may_hold_numbers(const struct column *column)
{
	return column->subtype ||
	       (column->datatype != DATATYPE_STRING && column->datatype != DATATYPE_BOOL);
}

static bool is_scaled(const struct column_pair *pair)
{
	return pair->tolerance && pair->tolerance->scaled.value > 0;
}

/* Mostly a column's first number is enough: it shows that the rule has a use, and is too large for
 * the cap to matter. */
static bool needs_more_rows(const struct column_pair *pair, const struct column_size *size,
			    const struct content_findings *findings)
{
	if (!may_hold_numbers(pair->standard) || pair->pairs_rows)
		return false;
	return (is_scaled(pair) && !size->is_scanned) ||
	       (findings->job->rules->is_traced && !pair->rule->has_decided) ||
	       (pair->rule->keeps_tolerance && size->largest < uncapped_magnitude(findings));
}

static void measure_cell(struct column_size *size, const struct column_pair *pair, struct cell cell,
			 const struct content_findings *findings)
{
	rule_decides(findings->job->rules, pair->rule,
		     cell.kind == CELL_NUMBER || cell.kind == CELL_JSON);
	if (cell.kind == CELL_NUMBER && isfinite(cell.number))
		size->largest = MAX(size->largest, fabs(cell.number));
	size->scale = scale_with(size->scale, cell);
}

/* `rows` are those of the standard, or of a piece of it. */
static void measure_rows(struct column_size *sizes, const struct table_pair *tables,
			 const struct row_selection *rows, const struct content_findings *findings)
{
	const struct column *const columns = rows->table->columns;
	bool is_searching = true;
	struct row row;

	for (size_t i = 0; i < tables->columns.len; i++) {
		const struct column_pair *const pair = &tables->columns.items[i];
		const struct column *const column =
			columns + (pair->standard - tables->standard.table->columns);

		sizes[i].is_scanned = is_scaled(pair) && !rows->table->text && !rows->rows &&
				      datatype_size(column->datatype) > 0;
		if (sizes[i].is_scanned && datatype_is_float(column->datatype))
			sizes[i].largest = sizes[i].scale =
				MAX(sizes[i].scale, largest_float(column, rows->count));
	}
	row_init(&row, rows->table);
	for (size_t position = 0; position < rows->count && is_searching; position++) {
		row_load(&row, selected_row(rows, position));
		is_searching = false;
		for (size_t i = 0; i < tables->columns.len; i++) {
			const struct column_pair *const pair = &tables->columns.items[i];
			const ptrdiff_t place = pair->standard - tables->standard.table->columns;

			if (!needs_more_rows(pair, &sizes[i], findings))
				continue;
			is_searching = true;
			measure_cell(&sizes[i], pair, row_cell(&row, columns + place), findings);
		}
	}
	row_release(&row);
}

static bool needs_more_pieces(const struct column_size *sizes, const struct table_pair *tables,
			      const struct content_findings *findings)
{
	for (size_t i = 0; i < tables->columns.len; i++) {
		const struct column_pair *const pair = &tables->columns.items[i];

		if (needs_more_rows(pair, &sizes[i], findings) ||
		    (sizes[i].is_scanned && datatype_is_float(pair->standard->datatype)))
			return true;
	}
	return false;
}

static int measure_pieces(struct column_size *sizes, const struct table_pair *tables,
			  const struct content_findings *findings)
{
	const struct table *const table = tables->standard.table;
	const struct tiling tiling =
		tiling_for(table, table, table->source->shape, table->source->rank, false);
	struct piece piece;
	int result = 0;

	piece_init(&piece);
	for (size_t i = 0; i < tiling.count && needs_more_pieces(sizes, tables, findings); i++) {
		const struct box box = tiling_box(&tiling, i);

		result = piece_read(&piece, table, tiling.shape, &box, findings->err);
		if (result < 0)
			break;
		const struct row_selection rows = select_all(&piece.table);

		measure_rows(sizes, tables, &rows, findings);
	}
	piece_release(&piece);
	return result;
}

int fit_tolerances(struct table_pair *tables, const struct content_findings *findings)
{
	struct column_size *const sizes =
		ARENA_ARRAY(findings->scratch, struct column_size, tables->columns.len);

	if (!tables->standard.table->source)
		measure_rows(sizes, tables, &tables->standard, findings);
	else if (measure_pieces(sizes, tables, findings) < 0)
		return -1;
	for (size_t i = 0; i < tables->columns.len; i++) {
		struct column_pair *const pair = &tables->columns.items[i];
		const bool is_capped =
			pair->rule->keeps_tolerance && uncapped_magnitude(findings) > 0;

		if (!is_capped && !is_scaled(pair))
			continue;
		struct tolerance *const fitted = ARENA_NEW(findings->scratch, struct tolerance);

		*fitted =
			is_capped ? capped_tolerance(findings, sizes[i].largest) : *pair->tolerance;
		fitted->scale = sizes[i].scale;
		pair->tolerance = fitted;
	}
	return 0;
}

/* Compare the rows for nothing but each column's count of `misses`. */
static int try_rows(const struct table_pair *tables, const struct content_findings *findings)
{
	struct comparison request = *findings->job->request;
	struct content_job job = *findings->job;
	struct arena *const arena = arena_new();
	struct difference unused;

	request.watch = NULL;
	job.request = &request;
	struct content_findings trial =
		findings_begin(&unused, SHAPE_TABLE, &job, arena, findings->err);

	trial.spec = findings->spec;
	for (size_t i = 0; i < tables->columns.len; i++)
		*tables->columns.items[i].misses = 0;
	const int result = findings_end(&trial, find_in_paired_columns(&trial, tables));

	arena_free(arena);
	return result;
}

/* The columns that may change sign, and the abscissa that they need. */
static struct table_pair signed_columns(const struct table_pair *tables, struct arena *arena)
{
	struct table_pair chosen = *tables;
	bool has_any = false;

	chosen.columns = (struct column_pairs){ 0 };
	for (size_t i = 0; i < tables->columns.len; i++) {
		struct column_pair pair = tables->columns.items[i];

		if (!pair.rule->allows_any_sign && !pair.pairs_rows)
			continue;
		has_any |= !pair.pairs_rows;
		pair.misses = ARENA_NEW(arena, atomic_size_t);
		VEC_PUSH(arena, &chosen.columns, pair);
	}
	if (!has_any)
		chosen.columns.len = 0;
	return chosen;
}

/* Whether the column at `index` and the next are the parts of an array's complex numbers, as NumPy
 * or h5py names them. */
static bool starts_complex(const struct table_pair *tables, size_t index)
{
	if (!tables->array || index + 1 >= tables->columns.len)
		return false;
	const char *const first = tables->columns.items[index].standard->name;
	const char *const second = tables->columns.items[index + 1].standard->name;
	const char *const dot = strrchr(first, '.');
	const size_t len = dot ? (size_t)(dot + 1 - first) : 0;

	return strncmp(first, second, len) == 0 &&
	       ((strcmp(first + len, "real") == 0 && strcmp(second + len, "imag") == 0) ||
		(strcmp(first + len, "r") == 0 && strcmp(second + len, "i") == 0));
}

/* The parts of a complex number share their count, and so their sign, or a conjugate would pass. */
static void share_misses(const struct table_pair *trial)
{
	for (size_t i = 0; i < trial->columns.len; i++)
		if (starts_complex(trial, i))
			trial->columns.items[i + 1].misses = trial->columns.items[i].misses;
}

int choose_signs(struct table_pair *tables, struct content_findings *findings)
{
	const struct table_pair trial = signed_columns(tables, findings->scratch);
	size_t *const unchanged = ARENA_ARRAY(findings->scratch, size_t, trial.columns.len);
	size_t total = 0;

	share_misses(&trial);
	if (trial.columns.len > 0 && try_rows(&trial, findings) < 0)
		return -1;
	for (size_t i = 0; i < trial.columns.len; i++) {
		unchanged[i] = *trial.columns.items[i].misses;
		total += unchanged[i];
		trial.columns.items[i].is_negated = unchanged[i] > 0;
	}
	if (total == 0)
		return 0;
	if (try_rows(&trial, findings) < 0)
		return -1;
	struct column_pair *pair = tables->columns.items;

	for (size_t i = 0; i < trial.columns.len; i++) {
		const size_t misses = *trial.columns.items[i].misses;

		while (pair->standard != trial.columns.items[i].standard)
			pair++;
		pair->is_negated = misses < unchanged[i];
		if (pair->is_negated && misses > 0)
			findings_note(findings, "%s is compared with its sign changed",
				      is_lone_column(tables) ?
					      "the array" :
					      arena_printf(findings->scratch, "column %s",
							   pair->standard->name));
	}
	return 0;
}
