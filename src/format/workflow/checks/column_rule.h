/* column_rule.h: what validators share to hold a column to a rule, and name the rows
 * that break it. */
#ifndef FORMAT_WORKFLOW_CHECKS_COLUMN_RULE_H
#define FORMAT_WORKFLOW_CHECKS_COLUMN_RULE_H

#include "format/workflow/checks/summary.h"

/* One column of an artifact's table, in a trial. */
struct column_subject {
	struct trial *trial;
	struct artifact *artifact;
	const struct table *table;
	const struct column *column;
};

const struct column_summary *subject_summary(const struct column_subject *subject);

/* The rows that break one rule.  Zeroed, it has none. */
struct violations {
	size_t count;
	struct strings first; /* "FILE:LINE: row N: what is wrong" */
};

/* Count a row, and tell whether it is among the first few, for violations_describe(). */
bool violations_count(struct violations *violations);
void violations_describe(struct violations *violations, const struct column_subject *subject,
			 size_t row, const char *format, ...) PRINTF_LIKE(4, 5);

/* Add a failure, if there are any. */
void violations_report(const struct violations *violations, const struct column_subject *subject);

/* Add a failure if some cells are not `allowed`, saying that each "is `what`". */
void subject_check_cells(const struct column_subject *subject,
			 bool (*allowed)(struct cell cell, const void *rule), const void *rule,
			 const char *what);

/* Add a failure unless every cell is in `values`, a list of scalars. */
void subject_check_allowed(const struct column_subject *subject, const struct tree *values);

struct range {
	const struct tree *minimum, *maximum; /* either may be NULL */
	const char *unit; /* NULL for the column's */
	bool is_exclusive;
	bool allows_nan; /* and masked cells */
};

/* Add a failure unless the column's unit can be converted to `unit`. */
bool subject_check_unit(const struct column_subject *subject, const char *unit);

/* Add a failure unless the data are all inside the range; and unless they cover it. */
void subject_check_inside(const struct column_subject *subject, const struct range *range);
void subject_check_covers(const struct column_subject *subject, const struct range *range);

#endif
