/* values.h: the values that differ, one a line.  Private to this folder. */
#ifndef REPORT_DIFFERENCE_VALUES_H
#define REPORT_DIFFERENCE_VALUES_H

#include "report/difference/printer.h"

/* What each line starts with: `prefix`, and then "NAME: " unless `name` is NULL. */
struct lead_in {
	const char *prefix, *name;
};

/* Take a line from the budget, and start it. */
bool start_line(struct printer *printer, struct lead_in lead_in);

/* The first `most` values; then, if there are more, their count and the one furthest past
 * its limit. */
void print_values(struct printer *printer, const struct discrepancies *values, size_t most,
		  struct lead_in lead_in);

#endif
