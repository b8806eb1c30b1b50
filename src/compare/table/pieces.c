/* Two stored tables in step: piece by piece, and cell by cell only where the screen has doubts. */
#include "base/machine.h"
#include "compare/table/screen.h"
#include "compare/table/worker.h"

/* Where only the misses are counted, those that are certain need no second look. */
static void count_sure_misses(struct screened *screened, atomic_size_t *misses)
{
	size_t count = 0;

	for (size_t i = 0; i < SCREEN_WORDS; i++) {
		count += (size_t)__builtin_popcountll(screened->failing[i]);
		screened->suspect[i] &= ~screened->failing[i];
	}
	*misses += count;
}

/* False if no cell of the rows needs a look.  A watcher is to see them all. */
static bool screen_columns(struct screened *screened, const struct worker *worker, size_t first,
			   size_t count, bool uses_avx2)
{
	const struct content_job *const job = worker->findings.job;
	const struct screen screen = { job->measures ? worker->found.tolerance_used : 1,
				       uses_avx2 };
	bool has_suspects = job->request->watch;

	for (size_t i = 0; i < worker->tables->columns.len; i++) {
		const struct column_pair *const pair = &worker->tables->columns.items[i];

		if (job->request->watch) {
			memset(screened[i].suspect, UCHAR_MAX, sizeof(screened[i].suspect));
		} else if (screen_rows(&screened[i], pair, first, count, screen)) {
			has_suspects = true;
			if (pair->misses)
				count_sure_misses(&screened[i], pair->misses);
		}
	}
	return has_suspects;
}

static int compare_suspects(struct worker *worker, const struct screened *screened, size_t first,
			    size_t count)
{
	const struct column_pairs *const columns = &worker->tables->columns;

	for (size_t word = 0; word < SCREEN_WORDS; word++) {
		uint64_t rows = 0;

		for (size_t i = 0; i < columns->len; i++)
			rows |= screened[i].suspect[word];
		for (; rows; rows &= rows - 1) {
			const size_t bit = (size_t)__builtin_ctzll(rows), row = 64 * word + bit;

			if (row >= count)
				return 0;
			row_load(&worker->standard, first + row);
			row_load(&worker->actual, first + row);
			for (size_t i = 0; i < columns->len; i++) {
				worker->columns = &columns->items[i];
				if (screened[i].suspect[word] >> bit & 1 &&
				    compare_cell(worker) < 0)
					return -1;
			}
		}
	}
	return 0;
}

struct pieces {
	struct piece standard, actual;
	struct table_pair tables;
	struct screened *screened; /* for each pair of columns */
	bool uses_avx2;
};

static int read_pieces(struct pieces *pieces, const struct pairing *pairing, const struct box *box,
		       struct error *err)
{
	const struct table_pair *const whole = pairing->tables;
	const struct table *const standard = whole->standard.table, *const actual =
									    whole->actual.table;

	if (piece_read(&pieces->standard, standard, pairing->tiling->shape, box, err) < 0 ||
	    piece_read(&pieces->actual, actual, pairing->tiling->shape, box, err) < 0)
		return -1;
	pieces->tables.standard = select_all(&pieces->standard.table);
	pieces->tables.actual = select_all(&pieces->actual.table);
	for (size_t i = 0; i < whole->columns.len; i++) {
		struct column_pair pair = whole->columns.items[i];

		pair.standard =
			pieces->standard.table.columns + (pair.standard - standard->columns);
		pair.actual = pieces->actual.table.columns + (pair.actual - actual->columns);
		pieces->tables.columns.items[i] = pair;
	}
	return 0;
}

static int compare_piece(struct worker *worker, struct pieces *pieces, size_t index)
{
	const struct box box = tiling_box(worker->pairing->tiling, index);
	const size_t rows = box_count(&box);
	int result = read_pieces(pieces, worker->pairing, &box, &worker->err);

	worker->box = &box;
	for (size_t first = 0; first < rows && result == 0; first += SCREEN_ROWS) {
		const size_t count = MIN(rows - first, (size_t)SCREEN_ROWS);

		if (screen_columns(pieces->screened, worker, first, count, pieces->uses_avx2))
			result = compare_suspects(worker, pieces->screened, first, count);
	}
	if (result == 0)
		describe_findings(worker);
	worker->box = NULL;
	return result;
}

int compare_pieces(struct worker *worker)
{
	struct arena *const arena = arena_new();
	struct pieces pieces = { .tables = *worker->pairing->tables, .uses_avx2 = has_avx2() };
	const size_t count = pieces.tables.columns.len;
	int result = 0;

	pieces.tables.columns.items = ARENA_ARRAY(arena, struct column_pair, count);
	pieces.screened = ARENA_ARRAY(arena, struct screened, count);
	piece_init(&pieces.standard);
	piece_init(&pieces.actual);
	worker->tables = &pieces.tables;
	worker->standard.table = &pieces.standard.table;
	worker->actual.table = &pieces.actual.table;
	for (size_t index = worker->start; index < worker->end && result == 0; index++)
		result = compare_piece(worker, &pieces, index);
	worker->tables = worker->pairing->tables;
	worker->standard.table = worker->tables->standard.table;
	worker->actual.table = worker->tables->actual.table;
	piece_release(&pieces.standard);
	piece_release(&pieces.actual);
	arena_free(arena);
	return result;
}
