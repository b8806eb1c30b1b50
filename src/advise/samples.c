/* A table or a tree is compared once more under a watcher.  A column's scale is known only at the
 * end, so its failing numbers wait until then. */
#include "advise/samples.h"

#include <math.h>

#include "base/buffer.h"
#include "compare/table/tables.h"
#include "compare/value/path_globs.h"

/* Beyond this many, numbers are judged against the scale that their column has so far. */
enum { MAX_WAITING = 50000 };

struct watched_column {
	struct noise_site site;
	const char *name; /* for the user: "column energy", or the dataset */
	struct part array; /* only its shape, if the column holds its elements */
	double scale;
};

struct failing_number {
	struct noise_sample sample;
	const struct watched_column *column;
	size_t row;
	const char *path, *standard, *actual; /* each may be NULL */
};

struct watcher {
	struct noise *noise;
	struct arena *arena, *columns_arena, *waiting_arena;
	struct map columns;
	struct buffer selector;
	struct {
		VEC_OF(struct failing_number);
	} waiting;
	size_t count;
	double file_scale;
};

static const char *shown(const char *text, double value, struct arena *arena)
{
	return text ? arena_strdup(arena, text) : arena_printf(arena, "%.15g", value);
}

static const char *place_of(const struct failing_number *number, struct arena *arena)
{
	const struct watched_column *column = number->column;

	if (number->path)
		return arena_strdup(arena, number->path);
	if (column->array.rank > 0)
		return arena_printf(arena, "%s%s", column->name,
				    indices_of(&column->array, number->row, arena));
	return arena_printf(arena, "row %zu, %s", number->row + 1, column->name);
}

static void add_waiting(struct watcher *watcher)
{
	struct arena *arena = watcher->arena;

	for (size_t i = 0; i < watcher->waiting.len; i++) {
		struct failing_number *number = &watcher->waiting.items[i];

		number->sample.scale = number->column->scale;
		number->sample.file_scale = watcher->file_scale;
		struct discrepancy *outlier =
			noise_add(watcher->noise, &number->column->site, &number->sample);

		if (!outlier)
			continue;
		outlier->where = place_of(number, arena);
		outlier->standard = shown(number->standard, number->sample.standard, arena);
		outlier->actual = shown(number->actual, number->sample.actual, arena);
	}
	watcher->waiting.len = 0;
	arena_reset(watcher->waiting_arena);
}

static void add_selector(struct buffer *selector, const struct compared_cell *cell)
{
	if (cell->path || cell->part) {
		buffer_add_string(selector, "{PATH ");
		add_path_glob(selector, cell->path ? cell->path : cell->part);
		buffer_add_char(selector, '}');
	}
	if (!cell->path && !cell->is_in_array) {
		buffer_add_string(selector, "{COLUMN ");
		buffer_add_string(selector, cell->name);
		buffer_add_char(selector, '}');
	}
}

static bool is_sayable(const char *name)
{
	return !name || (*name && !strpbrk(name, "{}$\r\n"));
}

static struct watched_column *column_of(struct watcher *watcher, const struct compared_cell *cell)
{
	struct arena *arena = watcher->columns_arena;

	watcher->selector.len = 0;
	add_selector(&watcher->selector, cell);
	struct watched_column *column =
		map_get(&watcher->columns, buffer_slice(&watcher->selector));

	if (column)
		return column;
	const struct slice selector = arena_slice(arena, buffer_slice(&watcher->selector));

	column = ARENA_NEW(arena, struct watched_column);
	column->site.selector = is_sayable(cell->path) && is_sayable(cell->part) &&
						(cell->is_in_array || is_sayable(cell->name)) ?
					arena_string(arena, selector) :
					"";
	column->site.is_under_rule = cell->is_under_rule;
	if (cell->is_in_array && cell->array && cell->array->rank > 0) {
		uint64_t *shape = ARENA_ARRAY(arena, uint64_t, cell->array->rank);

		memcpy(shape, cell->array->shape, cell->array->rank * sizeof(*shape));
		column->array = (struct part){ .rank = cell->array->rank, .shape = shape };
	}
	if (cell->is_in_array)
		column->name = cell->part ? arena_strdup(arena, cell->part) : "the array";
	else if (!cell->path)
		column->name = arena_printf(arena, "column %s%s%s", cell->name,
					    cell->part ? " of " : "", cell->part ? cell->part : "");
	map_put(arena, &watcher->columns, selector, column);
	return column;
}

static struct failing_number failing_number_of(const struct compared_cell *cell,
					       struct arena *arena)
{
	struct failing_number number = { sample_of_doubles(cell->standard, cell->actual),
					 .row = cell->row };
	struct decimal standard, actual;

	if (cell->standard_text.ptr && decimal_parse(&standard, cell->standard_text) &&
	    cell->actual_text.ptr && decimal_parse(&actual, cell->actual_text)) {
		number.sample = sample_of_decimals(&standard, &actual, cell->deviation.error);
		number.standard = arena_string(arena, cell->standard_text);
		number.actual = arena_string(arena, cell->actual_text);
	}
	number.sample.is_scale_shared = !number.standard || !decimal_is_integer(&standard);
	number.sample.must_be_equal |= cell->is_under_rule && !cell->tolerance;
	number.path = cell->path ? arena_strdup(arena, cell->path) : NULL;
	return number;
}

static void watch_cell(void *context, const struct compared_cell *cell)
{
	struct watcher *watcher = context;
	struct watched_column *column = column_of(watcher, cell);
	const double size = fabs(cell->standard);
	struct decimal written;
	const bool is_integer = size == floor(size) && cell->standard_text.ptr &&
				decimal_parse(&written, cell->standard_text) &&
				decimal_is_integer(&written);

	if (!is_integer && isfinite(size)) {
		column->scale = MAX(column->scale, size);
		watcher->file_scale = MAX(watcher->file_scale, size);
	}
	if (cell->is_close)
		return;
	struct failing_number number = failing_number_of(cell, watcher->waiting_arena);

	if (cell->tolerance)
		column->site.in_force = *cell->tolerance;
	number.column = column;
	VEC_PUSH(watcher->columns_arena, &watcher->waiting, number);
	if (++watcher->count % MAX_WAITING == 0)
		add_waiting(watcher);
}

int noise_gather(struct noise *noise, struct other_changes *others,
		 const struct difference *difference, const struct comparison *comparison,
		 struct comparer *comparer, struct arena *arena, struct error *err)
{
	if (difference->text) {
		noise_gather_text(noise, others, difference->text, arena);
		return 0;
	}
	if (difference->shape != SHAPE_TABLE && difference->shape != SHAPE_TREE) {
		others->count += !difference->same;
		return 0;
	}
	struct watcher watcher = { noise, arena, arena_new(), arena_new() };
	struct comparison watched = *comparison;
	struct difference again;

	watched.reach = NULL;
	watched.verdict_only = false;
	watched.watch = watch_cell;
	watched.watcher = &watcher;
	const int result = compare(&again, comparer, &watched, watcher.columns_arena, err);

	if (result == 0) {
		add_waiting(&watcher);
		others->count += again.values.total - MIN(again.values.total, watcher.count);
		for (size_t i = 0; i < again.values.len && !others->first; i++)
			if (!again.values.items[i].is_numeric)
				others->first = arena_strdup(arena, again.values.items[i].where);
	}
	buffer_release(&watcher.selector);
	arena_free(watcher.columns_arena);
	arena_free(watcher.waiting_arena);
	return result;
}
