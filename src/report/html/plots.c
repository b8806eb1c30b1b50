#include "report/html/plots.h"

#include <math.h>
#include <stdlib.h>

enum {
	MIN_ROWS = 3,
	MAX_PLOTS = 8,
	POINTS_PER_PLOT = 100, /* fewer plots are drawn, rather than thinner ones than this */
	MAX_STRETCHES = 200,
	MAX_COLUMNS = 20000,
};

static const double largest_abscissa = 1e300; /* as in data/report/axes.js */

/* What is kept of some rows in succession, so that neither a spike nor the worst is lost. */
enum { WORST, LOWEST, HIGHEST, KEPT_COUNT };
struct stretch {
	struct plot_point kept[KEPT_COUNT];
};

struct plotted_column {
	const char *name;
	struct plotted_table *table;
	size_t count, failures;
	struct plot_point worst;
	size_t stride; /* the rows of each stretch */
	VEC_OF(struct stretch);
};

bool is_worse_point(const struct plot_point *a, const struct plot_point *b)
{
	if (a->is_close != b->is_close)
		return b->is_close;
	const double a_ratio = deviation_ratio(a->deviation);
	const double b_ratio = deviation_ratio(b->deviation);

	return islessgreater(a_ratio, b_ratio) ? a_ratio > b_ratio :
						 a->deviation.error > b->deviation.error;
}

struct plotted_column *plotter_new_column(struct plotter *plotter, struct plotted_table *table,
					  const char *name)
{
	if (plotter->len == MAX_COLUMNS)
		return NULL;
	struct plotted_column *column = ARENA_NEW(plotter->arena, struct plotted_column);

	*column = (struct plotted_column){ .name = name, .table = table, .stride = 1 };
	VEC_PUSH(plotter->arena, plotter, column);
	return column;
}

static void follow_abscissa(const struct plotted_column *column, const struct plot_point *point)
{
	struct plotted_table *table = column->table;

	if (table->first && point->row == table->row)
		return;
	if (table->first) {
		table->has_risen |= point->standard >= table->x;
		table->has_fallen |= point->standard <= table->x;
	} else {
		table->first = column;
	}
	table->has_no_abscissa |= column != table->first || !point->is_close ||
				  !(fabs(point->standard) < largest_abscissa) ||
				  (table->has_risen && table->has_fallen);
	table->row = point->row;
	table->x = point->standard;
}

static void join(struct stretch *stretch, const struct stretch *next)
{
	if (is_worse_point(&next->kept[WORST], &stretch->kept[WORST]))
		stretch->kept[WORST] = next->kept[WORST];
	if (next->kept[LOWEST].actual < stretch->kept[LOWEST].actual)
		stretch->kept[LOWEST] = next->kept[LOWEST];
	if (next->kept[HIGHEST].actual > stretch->kept[HIGHEST].actual)
		stretch->kept[HIGHEST] = next->kept[HIGHEST];
}

static void halve(struct plotted_column *column)
{
	for (size_t i = 0; i < column->len; i++) {
		if (i % 2)
			join(&column->items[i / 2], &column->items[i]);
		else
			column->items[i / 2] = column->items[i];
	}
	column->len = (column->len + 1) / 2;
	column->stride *= 2;
}

void plotter_add(struct plotter *plotter, struct plotted_column *column, struct plot_point point)
{
	if (!column)
		return;
	follow_abscissa(column, &point);
	point.x = column->table->x;
	const struct stretch alone = { { point, point, point } };

	if (column->count == 0 || is_worse_point(&point, &column->worst))
		column->worst = point;
	if (column->count == MAX_STRETCHES * column->stride)
		halve(column);
	if (column->count % column->stride)
		join(&column->items[column->len - 1], &alone);
	else
		VEC_PUSH(plotter->arena, column, alone);
	column->count++;
	column->failures += !point.is_close;
}

static int by_row(const void *left, const void *right)
{
	const struct plot_point *a = left, *b = right;

	return (a->row > b->row) - (a->row < b->row);
}

static struct plot plot_of(struct plotted_column *column, size_t max_points, struct arena *arena)
{
	const struct plotted_table *table = column->table;
	struct plot plot = { arena_strdup(arena, column->name),
			     table->row_word,
			     table->has_no_abscissa ? NULL :
						      arena_strdup(arena, table->first->name),
			     column->count,
			     column->failures,
			     column->worst.row };

	while (column->len > 1 && MIN(column->count, column->len * KEPT_COUNT) > max_points)
		halve(column);
	for (size_t i = 0; i < column->len; i++) {
		struct stretch stretch = column->items[i];
		const struct plot_point worst = stretch.kept[WORST], *kept = stretch.kept;

		qsort(stretch.kept, KEPT_COUNT, sizeof(*kept), by_row);
		/* A row may have been compared in two ways, and then the worse one counts. */
		for (size_t j = 0; j < KEPT_COUNT; j++)
			if (j == 0 || kept[j].row != kept[j - 1].row)
				VEC_PUSH(arena, &plot, kept[j].row == worst.row ? worst : kept[j]);
	}
	return plot;
}

static int worst_first(const void *left, const void *right)
{
	const struct plotted_column *a = *(struct plotted_column *const *)left;
	const struct plotted_column *b = *(struct plotted_column *const *)right;
	const int order =
		is_worse_point(&b->worst, &a->worst) - is_worse_point(&a->worst, &b->worst);

	return order ? order : strverscmp(a->name, b->name);
}

struct plots plotter_plots(const struct plotter *plotter, size_t max_points, struct arena *arena)
{
	struct plotter chosen = { 0 };

	for (size_t i = 0; i < plotter->len; i++)
		if (plotter->items[i]->failures > 0 && plotter->items[i]->count >= MIN_ROWS)
			VEC_PUSH(plotter->arena, &chosen, plotter->items[i]);
	const size_t room = MIN(1 + max_points / POINTS_PER_PLOT, (size_t)MAX_PLOTS);
	const size_t count = MIN(chosen.len, room);
	struct plots plots = { .unplotted = chosen.len - count,
			       .columns_seen = plotter->len == MAX_COLUMNS ? plotter->len : 0 };

	if (count > 0)
		qsort(chosen.items, chosen.len, sizeof(*chosen.items), worst_first);
	for (size_t i = 0; i < count; i++)
		VEC_PUSH(arena, &plots, plot_of(chosen.items[i], max_points / count, arena));
	return plots;
}

/* [row, x, standard, actual, error, limit, whether it fails] */
static void write_point(struct json *json, const struct plot_point *point)
{
	json_open(json, NULL, '[');
	json_count(json, NULL, point->row);
	json_number(json, NULL, point->x, JSON_EXACT);
	json_number(json, NULL, point->standard, JSON_EXACT);
	json_number(json, NULL, point->actual, JSON_EXACT);
	json_number(json, NULL, point->deviation.error, JSON_ROUNDED);
	json_number(json, NULL, point->deviation.limit, JSON_ROUNDED);
	json_count(json, NULL, !point->is_close);
	json_close(json, ']');
}

static void write_plot(struct json *json, const struct plot *plot)
{
	json_open(json, NULL, '{');
	json_string(json, "name", plot->name);
	json_string(json, "rowWord", plot->row_word);
	json_string(json, "abscissa", plot->abscissa);
	json_count(json, "count", plot->count);
	json_count(json, "offences", plot->failures);
	json_count(json, "worstRow", plot->worst_row);
	json_open(json, "points", '[');
	for (size_t i = 0; i < plot->len; i++)
		write_point(json, &plot->items[i]);
	json_close(json, ']');
	json_close(json, '}');
}

void plots_write(struct json *json, const struct plots *plots)
{
	if (plots->len == 0)
		return;
	json_open(json, "plots", '[');
	for (size_t i = 0; i < plots->len; i++)
		write_plot(json, &plots->items[i]);
	json_close(json, ']');
	json_count(json, "unplotted", plots->unplotted);
	if (plots->columns_seen > 0)
		json_count(json, "columnsSeen", plots->columns_seen);
}
