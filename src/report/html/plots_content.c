#include <stdlib.h>

#include "compare/value/path_globs.h"
#include "report/html/pictures.h"
#include "report/html/plots.h"
#include "table/binary/parts.h"

enum { MAX_QUANTITIES = 100000 };

/* A column of a table, an array, or the values of a tree whose paths differ only in indices. */
struct quantity {
	struct picture *picture;
	struct plotted_column *column; /* if it has no picture; it may have neither */
	size_t count;
};

struct gathering {
	struct plotter *plotter;
	struct pictures *pictures;
	const char *part; /* in hand */
	struct plotted_table *table;
	VEC_OF(struct quantity *); /* of that part, by column */
	struct map by_path;
	size_t path_count;
	struct buffer path;
};

static struct plotted_table *new_table(const char *row_word, struct arena *arena)
{
	struct plotted_table *table = ARENA_NEW(arena, struct plotted_table);

	table->row_word = row_word;
	return table;
}

static struct quantity *new_quantity(struct gathering *gathering, struct plotted_table *table,
				     const char *name, bool is_matrix)
{
	struct quantity *quantity = ARENA_NEW(gathering->plotter->arena, struct quantity);

	if (is_matrix)
		quantity->picture = pictures_new(gathering->pictures, name);
	if (!quantity->picture)
		quantity->column = plotter_new_column(gathering->plotter, table, name);
	return quantity;
}

static struct plot_point point_of(const struct compared_cell *cell, size_t row)
{
	return (struct plot_point){ row, cell->standard, cell->actual, cell->deviation,
				    cell->is_close };
}

/* The length of the second axis if just two are longer than 1; else 0. */
static size_t matrix_width(const struct part *array)
{
	size_t axes = 0, width = 0;

	for (size_t i = 0; array && i < array->rank; i++) {
		if (array->shape[i] > 1) {
			axes++;
			width = array->shape[i];
		}
	}
	return axes == 2 ? width : 0;
}

static const char *name_of_cell(const struct compared_cell *cell, struct arena *arena)
{
	if (!cell->part || !*cell->part)
		return arena_strdup(arena, cell->name);
	return cell->is_in_array ? arena_strdup(arena, cell->part) :
				   arena_printf(arena, "%s, %s", cell->part, cell->name);
}

static void gather_cell(struct gathering *gathering, const struct compared_cell *cell)
{
	struct arena *arena = gathering->plotter->arena;
	const size_t width = matrix_width(cell->array);

	if (!gathering->table || (cell->part && strcmp(cell->part, gathering->part) != 0)) {
		gathering->table = new_table(cell->array ? "index" : "row", arena);
		gathering->part = arena_strdup(arena, cell->part ? cell->part : "");
		gathering->len = 0;
	}
	while (gathering->len <= cell->column)
		VEC_PUSH(arena, gathering, NULL);
	struct quantity **const slot = &gathering->items[cell->column];

	if (!*slot)
		*slot = new_quantity(gathering, gathering->table, name_of_cell(cell, arena),
				     width > 0);
	if (width > 0 && (*slot)->picture)
		pictures_add(gathering->pictures, (*slot)->picture, cell->row % width,
			     point_of(cell, cell->row / width));
	else
		plotter_add(gathering->plotter, (*slot)->column,
			    point_of(cell, cell->array ? cell->row : cell->row + 1));
}

static bool is_list_of_lists(struct slice glob)
{
	const struct slice indices = slice_of("[*][*]");

	return slice_ends_with(glob, indices.ptr) &&
	       !slice_find((struct slice){ glob.ptr, glob.len - indices.len }, slice_of("[*]"));
}

static void gather_tree_value(struct gathering *gathering, const struct compared_cell *cell)
{
	struct arena *arena = gathering->plotter->arena;

	gathering->path.len = 0;
	add_path_glob(&gathering->path, cell->path);
	const struct slice glob = buffer_slice(&gathering->path);
	struct quantity *quantity = map_get(&gathering->by_path, glob);

	if (!quantity && gathering->path_count++ < MAX_QUANTITIES) {
		const char *name = arena_string(arena, glob);

		quantity = new_quantity(gathering, new_table("index", arena), name,
					is_list_of_lists(glob));
		map_put(arena, &gathering->by_path, slice_of(name), quantity);
	}
	if (quantity && quantity->picture) {
		const char *column = strrchr(cell->path, '[');
		const char *row = memrchr(cell->path, '[', (size_t)(column - cell->path));

		pictures_add(gathering->pictures, quantity->picture, strtoul(column + 1, NULL, 10),
			     point_of(cell, strtoul(row + 1, NULL, 10)));
	} else if (quantity) {
		plotter_add(gathering->plotter, quantity->column,
			    point_of(cell, quantity->count++));
	}
}

static void gather(void *context, const struct compared_cell *cell)
{
	(cell->path ? gather_tree_value : gather_cell)(context, cell);
}

int plotter_add_content(struct plotter *plotter, struct pictures *pictures,
			const struct comparison *request, struct comparer *comparer,
			struct error *err)
{
	struct gathering gathering = { plotter, pictures };
	struct comparison watched = *request;
	struct difference difference;

	watched.watch = gather;
	watched.watcher = &gathering;
	const int status = compare(&difference, comparer, &watched, plotter->arena, err);

	buffer_release(&gathering.path);
	return status;
}
