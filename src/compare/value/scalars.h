/* scalars.h: whether two cells, or two scalars of trees, agree. */
#ifndef COMPARE_VALUE_SCALARS_H
#define COMPARE_VALUE_SCALARS_H

#include "compare/value/findings.h"

/* `tolerance` is NULL for none.  Fails only if a filter rule does. */
int compare_cells(struct scalar_verdict *out, struct cell standard, struct cell actual,
		  const struct tolerance *tolerance, struct content_findings *findings);

/* Show two cells that have been compared to the request's watcher, if there is one and both are
 * numbers.  `place` has the name, the column and the row. */
void watch_cells(struct compared_cell place, struct cell standard, struct cell actual,
		 const struct scalar_verdict *verdict, const struct tolerance *tolerance,
		 const struct content_findings *findings);

/* The quick way for the texts of two cells of one datatype, under a tolerance.  False if it cannot
 * tell. */
bool compare_number_texts(struct scalar_verdict *out, struct slice standard, struct slice actual,
			  enum datatype type, const struct tolerance *tolerance,
			  struct content_findings *findings);

/* The magnitude from which on `cap_absolute` changes nothing: 0 if it never does. */
double uncapped_magnitude(const struct content_findings *findings);

/* The file's tolerance for values whose largest magnitude in the standard is `largest`. */
struct tolerance capped_tolerance(const struct content_findings *findings, double largest);

#endif
