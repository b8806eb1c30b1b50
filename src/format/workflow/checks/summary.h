/* summary.h: what a table's columns hold, found in one pass that all validators share.
 *
 * A rule is first held against the summary.  Rows are visited again only to say which break it. */
#ifndef FORMAT_WORKFLOW_CHECKS_SUMMARY_H
#define FORMAT_WORKFLOW_CHECKS_SUMMARY_H

#include "format/workflow/checks/artifact.h"
#include "table/select.h"

/* The numbers in a cell or a column, those inside JSON cells included.  Long doubles hold every
 * 64-bit integer. */
struct extent {
	long double least, most, sum; /* `least` exceeds `most` if there is no number */
	bool has_nan, has_masked, has_text, has_fraction;
};

struct extent extent_of_cell(struct cell cell);

/* A number node's value, which is exact for an integer that fits 64 bits. */
long double exact_number(const struct tree *number);

enum { SUMMARY_FEW = 16 };

struct column_summary {
	enum { SUMMARIZED_NOT, SUMMARIZED_FOR_GAPS, SUMMARIZED_FULLY } depth;
	struct extent extent;
	bool may_repeat; /* false if the cells are numbers that rise from row to row */
	size_t distinct; /* how many different cells there are, or SUMMARY_FEW + 1 */
	size_t examples[SUMMARY_FEW]; /* a row that has each */
};

/* Say, as early as can be, that summary_of() will be asked for a column, so that one pass serves.
 */
void summary_request(struct artifact *artifact, const char *name, struct arena *arena);

const struct column_summary *summary_of(struct artifact *artifact, const struct table *table,
					const struct column *column, struct arena *arena);

/* Look at `columns` just closely enough for summary_has_gap(), which spares
 * reading most numbers. */
void summarize_gaps(struct artifact *artifact, const struct table *table,
		    const struct column_list *columns, struct arena *arena);

/* Whether one of those columns has an empty cell, a NaN or an infinity. */
bool summary_has_gap(const struct artifact *artifact, const struct table *table,
		     const struct column *column);
bool extent_has_gap(const struct extent *extent);

#endif
