/* plots.h: gather the numbers that a check compares, and thin them for plots as they come.
 *
 * The page gathers them by comparing an output again.  A check that no spec describes gathers its
 * own, and stores the plots in its finding.  All of it lives in the arena. */
#ifndef REPORT_HTML_PLOTS_H
#define REPORT_HTML_PLOTS_H

#include "base/json_writer.h"
#include "compare/compare.h"
#include "model/plot.h"

struct plotted_column;

struct plotted_table {
	const char *row_word;
	VEC_OF(struct plotted_column *); /* for whoever gathers it to keep */

	/* The first number of each row, which is the abscissa if it only rises or only falls. */
	const struct plotted_column *first;
	size_t row;
	double x;
	bool has_risen, has_fallen, has_no_abscissa;
};

/* Start with the arena set and the rest zeroed. */
struct plotter {
	struct arena *arena;
	VEC_OF(struct plotted_column *);
};

/* Add a column to `table`, with a name that is borrowed.  NULL if there are too many already. */
struct plotted_column *plotter_new_column(struct plotter *plotter, struct plotted_table *table,
					  const char *name);

/* Points come row by row, without their `x`.  `column` may be NULL. */
void plotter_add(struct plotter *plotter, struct plotted_column *column, struct plot_point point);

/* Gather the lines of a text that are alike but for their numbers. */
void plotter_add_text(struct plotter *plotter, const struct text_difference *text);

struct pictures;

/* Gather two files that are compared by content.  Two-dimensional arrays go to `pictures`. */
int plotter_add_content(struct plotter *plotter, struct pictures *pictures,
			const struct comparison *request, struct comparer *comparer,
			struct error *err);

/* The worst columns, in about `max_points` in all, copied to `arena`.  It may be called again for
 * fewer. */
struct plots plotter_plots(const struct plotter *plotter, size_t max_points, struct arena *arena);

/* The members "plots" and "unplotted"; or nothing. */
void plots_write(struct json *json, const struct plots *plots);

/* One that fails is worse than one that passes; after that, as is_worse_number() has it. */
bool is_worse_point(const struct plot_point *a, const struct plot_point *b);

#endif
