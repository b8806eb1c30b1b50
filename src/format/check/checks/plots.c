#include "format/check/checks/plots.h"

#include "report/html/plots.h"

enum { MAX_POINTS = 240 }; /* of one comparison, since the run record stores them */

struct gathering {
	const struct match *match;
	struct plotter plotter;
	struct plotted_table table; /* by the pairs' `column` */
};

/* `column` is from 1, or 0 for the only one that is compared. */
static const char *name_of(const struct match *match, size_t column, struct arena *arena)
{
	const struct column_ref given = match->comparison->columns[RESULTS];
	const struct legend *legend = match->sources[RESULTS]->legend;

	if (column == 0 && given.text)
		return given.text;
	if (column == 0)
		column = given.number;
	/* Where the legend has commas, a number may count them or not. */
	if (legend && !legend->is_data && !legend->is_comma_separated &&
	    legend->names.len == match->sources[RESULTS]->first_width &&
	    column <= legend->names.len)
		return legend->names.items[column - 1];
	return arena_printf(arena, "column %zu", column);
}

static void gather_pair(void *context, const struct value_pair *pair, struct deviation deviation,
			bool is_close)
{
	struct gathering *gathering = context;
	struct arena *arena = gathering->plotter.arena;
	struct plotted_table *table = &gathering->table;

	while (table->len <= pair->column)
		VEC_PUSH(arena, table, NULL);
	if (!table->items[pair->column])
		table->items[pair->column] = plotter_new_column(
			&gathering->plotter, table, name_of(gathering->match, pair->column, arena));
	plotter_add(&gathering->plotter, table->items[pair->column],
		    (struct plot_point){ pair->line, pair->reference, pair->result, deviation,
					 is_close });
}

void match_start_plots(struct match *match, struct arena *scratch)
{
	struct gathering *gathering = ARENA_NEW(scratch, struct gathering);

	*gathering = (struct gathering){ match, { scratch }, { "line" } };
	match->watcher = (struct pair_watcher){ gather_pair, gathering };
}

struct plots match_plots(const struct match *match, struct arena *arena)
{
	const struct gathering *gathering = match->watcher.context;

	return plotter_plots(&gathering->plotter, MAX_POINTS, arena);
}
