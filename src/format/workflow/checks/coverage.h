/* coverage.h: whether an output can replace a reference of which only a part was compared. */
#ifndef FORMAT_WORKFLOW_CHECKS_COVERAGE_H
#define FORMAT_WORKFLOW_CHECKS_COVERAGE_H

#include "compare/content/options.h"
#include "table/table.h"

/* What `actual` lacks of the columns and rows of `standard` that `options` leave out, such as
 * "the column 'x'"; or NULL.  The two must have been compared without an error. */
const char *uncovered_part(const struct table *standard, const struct table *actual,
			   const struct content_options *options, struct arena *arena);

#endif
