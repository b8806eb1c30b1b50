/* plots.h: the columns of tables in which numbers differ, thinned as they are gathered.  Private to
 * this folder.  All of it lives in the arena. */
#ifndef REPORT_HTML_PLOTS_H
#define REPORT_HTML_PLOTS_H

#include "base/json_writer.h"
#include "compare/compare.h"
#include "number/tolerance.h"

struct sample {
	size_t row; /* a line or a row, from 1 */
	double standard, actual;
	struct deviation deviation;
	bool is_close;
	double x; /* the first number of its row; plots_add() fills it in */
};

struct plotted_column;

struct plotted_table {
	const char *row_word; /* "line" or "row" */
	VEC_OF(struct plotted_column *); /* for whoever gathers it to keep */

	/* The first number of each row, which is the abscissa if it only rises or only falls. */
	const struct plotted_column *first;
	size_t row;
	double x;
	bool has_risen, has_fallen, has_no_abscissa;
};

/* Start with the first two members set and the others zeroed. */
struct plots {
	struct arena *arena;
	size_t max_points; /* in all the plots together, roughly */
	VEC_OF(struct plotted_column *);
};

/* Add a column to `table`, with a name that is borrowed.  NULL if there are too many already. */
struct plotted_column *plots_new_column(struct plots *plots, struct plotted_table *table,
					const char *name);

/* Samples come row by row.  `column` may be NULL. */
void plots_add(struct plots *plots, struct plotted_column *column, struct sample sample);

/* Gather the lines of a text that are alike but for their numbers. */
void plots_from_text(struct plots *plots, const struct text_difference *text);

/* Gather the tables of two files that are compared by content. */
int plots_from_content(struct plots *plots, const struct comparison *request,
		       struct comparer *comparer, struct error *err);

/* The members "plots", for the worst columns, and "unplotted", each after a comma; or nothing. */
void plots_write(struct json *json, const struct plots *plots);

/* As is_worse_number() has it. */
bool is_further_out(struct deviation a, struct deviation b);

#endif
