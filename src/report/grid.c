#include "report/grid.h"

#include "base/escape.h"
#include "base/map.h"
#include "model/case.h"
#include "model/measure.h"
#include "report/findings.h"

enum { VERDICT_WIDTH = 6 };

/* The row's name, and through `target` the column's. */
static struct slice split_id(const struct test_case *test, target_finder *target_of,
			     const char **target)
{
	const char *own = target_of(test);

	*target = own ? own : test->format;
	return own ? slice_between(test->id, own - 1) : slice_of(test->id);
}

static size_t column_of(const struct grid *grid, const char *target)
{
	size_t column = 0;

	while (column < grid->targets.len && strcmp(grid->targets.items[column], target) != 0)
		column++;
	return column;
}

struct grid grid_of(const struct cases *cases, const struct results *results,
		    target_finder *target_of, struct arena *arena)
{
	struct grid grid = { 0 };
	struct map results_by_id = { 0 };
	struct map cells_by_name = { 0 };
	const char *target;

	for (size_t i = 0; i < results->len; i++)
		map_put(arena, &results_by_id, slice_of(results->items[i]->id), results->items[i]);
	for (size_t i = 0; i < cases->len; i++) {
		split_id(cases->items[i], target_of, &target);
		if (!strings_contain(&grid.targets, target))
			strings_add(arena, &grid.targets, target);
	}
	for (size_t i = 0; i < cases->len; i++) {
		const struct slice name = split_id(cases->items[i], target_of, &target);
		const struct result **cells = map_get(&cells_by_name, name);

		if (!cells) {
			cells = ARENA_ARRAY(arena, const struct result *, grid.targets.len);
			map_put(arena, &cells_by_name, name, cells);
			VEC_PUSH(arena, &grid.rows,
				 (struct grid_row){ arena_string(arena, name), cells });
		}
		cells[column_of(&grid, target)] =
			map_get(&results_by_id, slice_of(cases->items[i]->id));
	}
	return grid;
}

static bool ran_anywhere(const struct grid *grid, const struct grid_row *row)
{
	for (size_t i = 0; i < grid->targets.len; i++)
		if (row->cells[i] && row->cells[i]->verdict != VERDICT_SKIP)
			return true;
	return false;
}

/* The names come last, since their width on a terminal cannot be known. */
void grid_write(FILE *out, const struct grid *grid, const struct palette *palette)
{
	fputc('\n', out);
	for (size_t i = 0; i < grid->targets.len; i++) {
		escape_terminal(out, slice_of(grid->targets.items[i]));
		fprintf(out, "%*s  ", MAX(VERDICT_WIDTH - (int)strlen(grid->targets.items[i]), 0),
			"");
	}
	fputs("case\n", out);
	for (size_t r = 0; r < grid->rows.len; r++) {
		const struct grid_row *row = &grid->rows.items[r];

		if (!ran_anywhere(grid, row))
			continue;
		for (size_t i = 0; i < grid->targets.len; i++) {
			const struct result *cell = row->cells[i];

			fprintf(out, "%s%-*s%s  ",
				cell ? verdict_color(palette, cell->verdict) : "",
				MAX(VERDICT_WIDTH, (int)strlen(grid->targets.items[i])),
				cell ? verdict_name(cell->verdict) : "-", palette->reset);
		}
		escape_terminal(out, slice_of(row->name));
		fputc('\n', out);
	}
	fputc('\n', out);
}
