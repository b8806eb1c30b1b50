#include "report/html/plots.h"

struct gathering {
	struct plots *plots;
	const char *part; /* of the table in hand */
	struct plotted_table *table;
};

static void gather_cell(void *context, const struct compared_cell *cell)
{
	struct gathering *gathering = context;
	struct arena *arena = gathering->plots->arena;

	if (!gathering->table || (cell->part && strcmp(cell->part, gathering->part) != 0)) {
		gathering->table = ARENA_NEW(arena, struct plotted_table);
		gathering->table->row_word = "row";
		gathering->part = arena_strdup(arena, cell->part ? cell->part : "");
	}
	struct plotted_table *table = gathering->table;

	while (table->len <= cell->column)
		VEC_PUSH(arena, table, NULL);
	if (!table->items[cell->column])
		table->items[cell->column] =
			plots_new_column(gathering->plots, table,
					 arena_printf(arena, "%s%s%s", gathering->part,
						      cell->part ? ", " : "", cell->name));
	plots_add(gathering->plots, table->items[cell->column],
		  (struct sample){ cell->row + 1, cell->standard, cell->actual, cell->deviation,
				   cell->is_close });
}

int plots_from_content(struct plots *plots, const struct comparison *request,
		       struct comparer *comparer, struct error *err)
{
	struct gathering gathering = { .plots = plots };
	struct comparison watched = *request;
	struct difference difference;

	watched.watch = gather_cell;
	watched.watcher = &gathering;
	return compare(&difference, comparer, &watched, plots->arena, err);
}
