/* coverage.h: whether an output can replace a reference of which only a part was compared. */
#ifndef FORMAT_WORKFLOW_CHECKS_COVERAGE_H
#define FORMAT_WORKFLOW_CHECKS_COVERAGE_H

#include "compare/spec.h"
#include "table/select.h"

/* What `actual` lacks of the columns and rows of `standard` that `spec`, whose row tests are
 * `filters`, leaves out, such as "the column 'x'"; or NULL.  The two must have been compared
 * without an error. */
const char *uncovered_part(const struct table *standard, const struct table *actual,
			   const struct compare_spec *spec, const struct row_filters *filters,
			   struct arena *arena);

#endif
