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
	struct sample kept[KEPT_COUNT];
};

struct plotted_column {
	const char *name;
	struct plotted_table *table;
	size_t count, failures;
	struct sample worst;
	size_t stride; /* the rows of each stretch */
	VEC_OF(struct stretch);
};

bool is_further_out(struct deviation a, struct deviation b)
{
	const double a_ratio = deviation_ratio(a), b_ratio = deviation_ratio(b);

	return a_ratio != b_ratio ? a_ratio > b_ratio : a.error > b.error;
}

static bool is_worse(const struct sample *a, const struct sample *b)
{
	return a->is_close != b->is_close ? b->is_close :
					    is_further_out(a->deviation, b->deviation);
}

struct plotted_column *plots_new_column(struct plots *plots, struct plotted_table *table,
					const char *name)
{
	if (plots->len == MAX_COLUMNS)
		return NULL;
	struct plotted_column *column = ARENA_NEW(plots->arena, struct plotted_column);

	*column = (struct plotted_column){ .name = name, .table = table, .stride = 1 };
	VEC_PUSH(plots->arena, plots, column);
	return column;
}

static void follow_abscissa(const struct plotted_column *column, const struct sample *sample)
{
	struct plotted_table *table = column->table;

	if (table->first && sample->row == table->row)
		return;
	if (table->first) {
		table->has_risen |= sample->standard >= table->x;
		table->has_fallen |= sample->standard <= table->x;
	} else {
		table->first = column;
	}
	table->has_no_abscissa |= column != table->first || !sample->is_close ||
				  !(fabs(sample->standard) < largest_abscissa) ||
				  (table->has_risen && table->has_fallen);
	table->row = sample->row;
	table->x = sample->standard;
}

static void join(struct stretch *stretch, const struct stretch *next)
{
	if (is_worse(&next->kept[WORST], &stretch->kept[WORST]))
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

void plots_add(struct plots *plots, struct plotted_column *column, struct sample sample)
{
	if (!column)
		return;
	follow_abscissa(column, &sample);
	sample.x = column->table->x;
	const struct stretch alone = { { sample, sample, sample } };

	if (column->count == 0 || is_worse(&sample, &column->worst))
		column->worst = sample;
	if (column->count == MAX_STRETCHES * column->stride)
		halve(column);
	if (column->count % column->stride)
		join(&column->items[column->len - 1], &alone);
	else
		VEC_PUSH(plots->arena, column, alone);
	column->count++;
	column->failures += !sample.is_close;
}

static int by_row(const void *left, const void *right)
{
	const struct sample *a = left, *b = right;

	return (a->row > b->row) - (a->row < b->row);
}

/* [row, x, standard, actual, error, limit, whether it fails] */
static void write_sample(struct json *json, const struct sample *sample)
{
	json_open(json, NULL, '[');
	json_count(json, NULL, sample->row);
	json_number(json, NULL, sample->x, JSON_EXACT);
	json_number(json, NULL, sample->standard, JSON_EXACT);
	json_number(json, NULL, sample->actual, JSON_EXACT);
	json_number(json, NULL, sample->deviation.error, JSON_ROUNDED);
	json_number(json, NULL, sample->deviation.limit, JSON_ROUNDED);
	json_count(json, NULL, !sample->is_close);
	json_close(json, ']');
}

static void write_plot(struct json *json, struct plotted_column *column, size_t max_points)
{
	const struct plotted_table *table = column->table;

	while (column->len > 1 && MIN(column->count, column->len * KEPT_COUNT) > max_points)
		halve(column);
	json_open(json, NULL, '{');
	json_string(json, "name", column->name);
	json_string(json, "rowWord", table->row_word);
	json_string(json, "abscissa", table->has_no_abscissa ? NULL : table->first->name);
	json_count(json, "count", column->count);
	json_count(json, "offences", column->failures);
	json_count(json, "worstRow", column->worst.row);
	json_open(json, "points", '[');
	for (size_t i = 0; i < column->len; i++) {
		struct sample *kept = column->items[i].kept;

		qsort(kept, KEPT_COUNT, sizeof(*kept), by_row);
		for (size_t j = 0; j < KEPT_COUNT; j++)
			if (j == 0 || kept[j].row != kept[j - 1].row)
				write_sample(json, &kept[j]);
	}
	json_close(json, ']');
	json_close(json, '}');
}

static int worst_first(const void *left, const void *right)
{
	const struct plotted_column *a = *(struct plotted_column *const *)left;
	const struct plotted_column *b = *(struct plotted_column *const *)right;
	const int order = is_worse(&b->worst, &a->worst) - is_worse(&a->worst, &b->worst);

	return order ? order : strverscmp(a->name, b->name);
}

void plots_write(struct json *json, const struct plots *plots)
{
	struct plots chosen = { 0 };

	for (size_t i = 0; i < plots->len; i++)
		if (plots->items[i]->failures > 0 && plots->items[i]->count >= MIN_ROWS)
			VEC_PUSH(plots->arena, &chosen, plots->items[i]);
	if (chosen.len == 0)
		return;
	const size_t room = MIN(1 + plots->max_points / POINTS_PER_PLOT, (size_t)MAX_PLOTS);
	const size_t count = MIN(chosen.len, room);

	qsort(chosen.items, chosen.len, sizeof(*chosen.items), worst_first);
	json_open(json, "plots", '[');
	for (size_t i = 0; i < count; i++)
		write_plot(json, chosen.items[i], plots->max_points / count);
	json_close(json, ']');
	json_count(json, "unplotted", chosen.len - count);
	if (plots->len == MAX_COLUMNS)
		json_count(json, "columnsSeen", plots->len);
}
