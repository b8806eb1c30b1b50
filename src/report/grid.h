/* grid.h: results as cases by targets, on the console and as CSV. */
#ifndef REPORT_GRID_H
#define REPORT_GRID_H

#include "base/color.h"
#include "model/result.h"

struct grid_row {
	const char *name;
	const struct result **cells; /* one for each target; NULL where the case did not run */
};

/* A test that has no target has its format for a target. */
struct grid {
	struct strings targets;
	struct {
		VEC_OF(struct grid_row);
	} rows;
};

struct cases;
struct test_case;

/* The end of the id that names its target, after one separator; or NULL. */
typedef const char *target_finder(const struct test_case *test);

/* Rows and targets come in the order of `cases`.  It borrows the results. */
struct grid grid_of(const struct cases *cases, const struct results *results,
		    target_finder *target_of, struct arena *arena);

/* A verdict for each cell, leaving out the rows that every target skipped. */
void grid_write(FILE *out, const struct grid *grid, const struct palette *palette);

void grid_write_csv(FILE *out, const struct grid *grid);

#endif
