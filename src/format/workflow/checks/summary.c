#include "format/workflow/checks/summary.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/machine.h"
#include "table/json.h"

enum { LONGEST_INTEGER = 21 };

static const struct extent no_numbers = { .least = INFINITY, .most = -INFINITY };

static long double exact_value(double rounded, struct slice text)
{
	char digits[LONGEST_INTEGER + 1] = "";

	if (!is_beyond_doubles(rounded) || !text.ptr || text.len > LONGEST_INTEGER)
		return rounded;
	memcpy(digits, text.ptr, text.len);
	return strspn(digits, "+-0123456789") == text.len ? strtold(digits, NULL) : rounded;
}

long double exact_number(const struct tree *number)
{
	return exact_value(number->number, number->text);
}

static void add_number(struct extent *extent, double rounded, struct slice text)
{
	const long double value = exact_value(rounded, text);

	extent->least = MIN(value, extent->least);
	extent->most = MAX(value, extent->most);
	extent->sum += value;
	extent->has_nan |= isnan(rounded) != 0;
	extent->has_fraction = extent->has_fraction || rounded != floor(rounded);
}

static void add_tree(struct extent *extent, const struct tree *tree)
{
	if (tree->kind == TREE_LIST)
		for (size_t i = 0; i < tree->len; i++)
			add_tree(extent, tree->items[i].value);
	else if (tree_is_number(tree))
		add_number(extent, tree->number, tree->text);
	else if (tree->kind == TREE_NULL)
		extent->has_masked = true;
	else
		extent->has_text = true;
}

static void add_json(struct extent *extent, struct slice text)
{
	struct arena *arena = arena_new();
	const struct tree *tree;
	struct error ignored;

	if (json_read(&tree, text, NOWHERE, arena, &ignored) == 0)
		add_tree(extent, tree);
	else
		extent->has_text = true;
	arena_free(arena);
}

static void add_cell(struct extent *extent, const struct cell *cell)
{
	if (cell->kind == CELL_NUMBER || cell->kind == CELL_BOOL)
		add_number(extent, cell->number, cell->is_exact ? cell->text : (struct slice){ 0 });
	else if (cell->kind == CELL_JSON)
		add_json(extent, cell->text);
	else if (cell->kind == CELL_MASKED)
		extent->has_masked = true;
	else
		extent->has_text = true;
}

struct extent extent_of_cell(struct cell cell)
{
	struct extent extent = no_numbers;

	add_cell(&extent, &cell);
	return extent;
}

/* Long doubles are slow, so ordinary numbers gather in doubles first.  A batch has so few, and they
 * are so small, that its sum of integers is exact. */
enum { BATCH_ROWS = 1 << 12 };

struct batch {
	double least, most, sum;
	bool has_fraction;
};

static const struct batch empty_batch = { .least = INFINITY, .most = -INFINITY };

static inline bool batch_takes(struct batch *batch, double number)
{
	if (!(fabs(number) < 0x1p53 / BATCH_ROWS))
		return false;
	batch->least = MIN(number, batch->least);
	batch->most = MAX(number, batch->most);
	batch->sum += number;
	batch->has_fraction = batch->has_fraction || number != (double)(int64_t)number;
	return true;
}

static void join_extents(struct extent *extent, const struct extent *more)
{
	extent->least = MIN(extent->least, more->least);
	extent->most = MAX(extent->most, more->most);
	extent->sum += more->sum;
	extent->has_nan |= more->has_nan;
	extent->has_masked |= more->has_masked;
	extent->has_text |= more->has_text;
	extent->has_fraction |= more->has_fraction;
}

/* One column, as one thread sees its share of the rows. */
struct tracker {
	struct batch batch;
	double first, latest; /* of its numbers, while they rise */
	struct column_summary summary;
	struct cell examples[SUMMARY_FEW];
};

struct share {
	const struct table *table;
	const struct column_list *columns;
	size_t full_count; /* the columns after these are summarized only for gaps */
	size_t first, end;
	struct arena *arena;
	struct tracker *trackers;
};

static bool is_spelt_alike(const struct cell *a, const struct cell *b)
{
	if (a->kind != b->kind)
		return false;
	return a->text.ptr && b->text.ptr ? slice_equal(a->text, b->text) : cells_equal(*a, *b);
}

static inline void note_distinct(struct tracker *tracker, const struct cell *cell, size_t row,
				 struct arena *arena)
{
	struct column_summary *summary = &tracker->summary;

	if (summary->distinct > SUMMARY_FEW)
		return;
	for (size_t i = 0; i < summary->distinct; i++)
		if (is_spelt_alike(&tracker->examples[i], cell))
			return;
	const size_t place = summary->distinct++;

	if (place == SUMMARY_FEW)
		return;
	summary->examples[place] = row;
	tracker->examples[place] = *cell;
	if (cell->text.ptr)
		tracker->examples[place].text = arena_slice(arena, cell->text);
}

/* What is no number counts as a NaN. */
static inline void note_order(struct tracker *tracker, double number, bool is_first)
{
	if (tracker->summary.may_repeat)
		return;
	if (is_first)
		tracker->first = number;
	tracker->summary.may_repeat = is_first ? isnan(number) : !(number > tracker->latest);
	tracker->latest = number;
}

static inline void summarize_cell(struct tracker *tracker, const struct share *share,
				  const struct row *row, const struct column *column)
{
	double number;

	if (tracker->summary.distinct <= SUMMARY_FEW || !row_number(&number, row, column) ||
	    !batch_takes(&tracker->batch, number)) {
		const struct cell cell = row_cell(row, column);

		number = cell.kind == CELL_NUMBER ? cell.number : NAN;
		if (!batch_takes(&tracker->batch, number))
			add_cell(&tracker->summary.extent, &cell);
		note_distinct(tracker, &cell, row->index, share->arena);
	}
	note_order(tracker, number, row->index == share->first);
}

/* By its look alone.  Every type but float16 holds a number of so few digits and no exponent. */
static bool is_surely_finite(struct slice text, const struct column *column)
{
	if (!text.ptr || text.len == 0 || text.len > FLT_MAX_10_EXP || column->subtype ||
	    column->datatype == DATATYPE_FLOAT16)
		return false;
	if (plain_decimal_point(text))
		return true;
	for (size_t i = 0; i < text.len; i++)
		if (text.ptr[i] < '+' || text.ptr[i] > '9')
			return false;
	return true;
}

static void summarize_batch(struct share *share, struct row *row, size_t first)
{
	const struct column_list *columns = share->columns;
	struct tracker *trackers = share->trackers;

	for (size_t i = 0; i < columns->len; i++)
		trackers[i].batch = empty_batch;
	for (size_t at = first; at < MIN(first + BATCH_ROWS, share->end); at++) {
		row_load(row, at);
		for (size_t i = 0; i < columns->len; i++)
			if (i < share->full_count ||
			    !is_surely_finite(row_text(row, columns->items[i]), columns->items[i]))
				summarize_cell(&trackers[i], share, row, columns->items[i]);
	}
	for (size_t i = 0; i < columns->len; i++) {
		const struct batch *batch = &trackers[i].batch;

		join_extents(&trackers[i].summary.extent,
			     &(struct extent){ batch->least, batch->most, batch->sum,
					       .has_fraction = batch->has_fraction });
	}
}

static void summarize_share(void *context, size_t index)
{
	struct share *share = (struct share *)context + index;
	struct row row;

	share->arena = arena_new();
	share->trackers = ARENA_ARRAY(share->arena, struct tracker, share->columns->len);
	for (size_t i = 0; i < share->columns->len; i++)
		share->trackers[i].summary.extent = no_numbers;
	row_init(&row, share->table);
	for (size_t first = share->first; first < share->end; first += BATCH_ROWS)
		summarize_batch(share, &row, first);
	row_release(&row);
}

static void join_trackers(struct tracker *into, const struct tracker *later, struct arena *arena)
{
	join_extents(&into->summary.extent, &later->summary.extent);
	into->summary.may_repeat |= later->summary.may_repeat || !(later->first > into->latest);
	into->latest = later->latest;
	if (later->summary.distinct > SUMMARY_FEW)
		into->summary.distinct = SUMMARY_FEW + 1;
	for (size_t i = 0; i < MIN(later->summary.distinct, SUMMARY_FEW); i++)
		note_distinct(into, &later->examples[i], later->summary.examples[i], arena);
}

static void summarize(struct column_summary *summaries, const struct table *table,
		      const struct column_list *columns, size_t full_count, struct arena *arena)
{
	const size_t count = workers_for_rows(table->row_count);
	struct share *shares = ARENA_ARRAY(arena, struct share, count);

	for (size_t i = 0; i < count; i++)
		shares[i] = (struct share){ .table = table,
					    .columns = columns,
					    .full_count = full_count,
					    .first = table->row_count * i / count,
					    .end = table->row_count * (i + 1) / count };
	run_in_parallel(summarize_share, shares, count);
	for (size_t i = 0; i < columns->len; i++) {
		struct tracker *whole = &shares[0].trackers[i];

		for (size_t later = 1; later < count; later++)
			join_trackers(whole, &shares[later].trackers[i], arena);
		whole->summary.depth = i < full_count ? SUMMARIZED_FULLY : SUMMARIZED_FOR_GAPS;
		summaries[columns->items[i] - table->columns] = whole->summary;
	}
	for (size_t i = 0; i < count; i++)
		arena_free(shares[i].arena);
}

void summary_request(struct artifact *artifact, const char *name, struct arena *arena)
{
	map_add(arena, &artifact->wanted_columns, slice_of(name));
}

static bool is_wanted(const struct artifact *artifact, const struct column *column)
{
	return map_get(&artifact->wanted_columns, slice_of(column->name)) != NULL;
}

/* The wanted columns that are still to do go along, in full. */
void summarize_gaps(struct artifact *artifact, const struct table *table,
		    const struct column_list *columns, struct arena *arena)
{
	struct column_list all = { 0 };

	if (!artifact->summaries)
		artifact->summaries =
			ARENA_ARRAY(arena, struct column_summary, table->column_count);
	for (size_t i = 0; i < table->column_count; i++)
		if (artifact->summaries[i].depth != SUMMARIZED_FULLY &&
		    is_wanted(artifact, &table->columns[i]))
			VEC_PUSH(arena, &all, &table->columns[i]);
	const size_t full_count = all.len;

	for (size_t i = 0; i < columns->len; i++)
		if (artifact->summaries[columns->items[i] - table->columns].depth ==
			    SUMMARIZED_NOT &&
		    !is_wanted(artifact, columns->items[i]))
			VEC_PUSH(arena, &all, columns->items[i]);
	if (all.len > 0)
		summarize(artifact->summaries, table, &all, full_count, arena);
}

const struct column_summary *summary_of(struct artifact *artifact, const struct table *table,
					const struct column *column, struct arena *arena)
{
	const size_t place = (size_t)(column - table->columns);

	if (!artifact->summaries || artifact->summaries[place].depth != SUMMARIZED_FULLY) {
		summary_request(artifact, column->name, arena);
		summarize_gaps(artifact, table, &(struct column_list){ 0 }, arena);
	}
	return &artifact->summaries[place];
}

bool extent_has_gap(const struct extent *extent)
{
	return extent->has_nan || extent->has_masked || extent->least == -INFINITY ||
	       extent->most == INFINITY;
}

bool summary_has_gap(const struct artifact *artifact, const struct table *table,
		     const struct column *column)
{
	return extent_has_gap(&artifact->summaries[column - table->columns].extent);
}
