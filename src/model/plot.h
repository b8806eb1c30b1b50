/* plot.h: the columns in which numbers differ, thinned to what a report can draw. */
#ifndef MODEL_PLOT_H
#define MODEL_PLOT_H

#include "base/vec.h"
#include "number/tolerance.h"

/* Two numbers, as their check judged them. */
struct plot_point {
	size_t row;
	double standard, actual;
	struct deviation deviation; /* its limit is NaN if the check judges only the whole curve */
	bool is_close;
	double x; /* the first number of its row */
};

struct plot {
	const char *name;
	const char *row_word; /* "line", "row" or "index" */
	const char *abscissa; /* the name of `x`, or NULL to plot against the row */
	size_t count, failures; /* before it was thinned */
	size_t worst_row;
	VEC_OF(struct plot_point);
};

/* The worst first. */
struct plots {
	VEC_OF(struct plot);
	size_t unplotted; /* more columns that failed */
	size_t columns_seen; /* if there were too many to look at; else 0 */
};

#endif
