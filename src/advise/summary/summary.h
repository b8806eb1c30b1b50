/* summary.h: what moved, in a few lines that the console, ttdiff, ttapprove and the reports share.
 *
 * However little room there is, changed words, a new NaN or infinity, a change of sign and the
 * worst relative change each get a line, and the rest is counted.  The lines are UTF-8 and hold the
 * user's text as it is, so whoever prints them escapes them.  It all lives in the arena. */
#ifndef ADVISE_SUMMARY_SUMMARY_H
#define ADVISE_SUMMARY_SUMMARY_H

#include <stdint.h>

#include "compare/difference.h"
#include "compare/text/difference.h"

enum {
	SUMMARY_LINES = 15,
	MIN_SUMMED_VALUES = 3, /* of a table or a tree; the list of fewer says it all */
	MARGIN_SIZE = 96,
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): members are grouped by subject. */
struct summary {
	/* One for each column, block or dataset, and a last one that counts what has no room.  A
	 * text in which only words change has none, since its diff says as much. */
	struct strings lines;

	const char *gist; /* the one thing to know, in a short line; NULL if nothing differs */
	double gravity; /* of the gist: larger is worse */
	bool is_noise; /* all of it */

	/* Of a text */
	bool is_partial; /* under SUMMARY_OF_START, the changes were too many */
	struct diff_rows {
		VEC_OF(struct diff_row);
	} rows; /* those that a cut diff must keep, in order */

	/* Equal for two hunks only if the same numbers moved by about as much; 0 if the hunk is
	 * too large to tell.  Noise may be in any of the numbers. */
	uint64_t pattern;
};

enum summary_extent {
	SUMMARY_OF_ALL,
	SUMMARY_GIST, /* of all, but for the gist alone */
	SUMMARY_OF_START, /* where the whole diff is shown, a large one is not read to its end */
};

/* Of a text, a table or a tree.  Any other difference has only a gist. */
struct summary summary_of_difference(const struct difference *difference,
				     enum summary_extent extent, struct arena *arena);

/* For summaries of single hunks.  It tells noise from changes over the whole text. */
struct text_survey *text_survey_new(const struct text_difference *text, struct arena *arena);

/* Whether the changes are so many that only the first of them are named. */
bool is_large_difference(const struct text_difference *text);

struct summary summary_of_hunks(struct text_survey *survey, struct item_range hunks,
				enum summary_extent extent, struct arena *arena);

/* " (error 0.25, limit 0.1)", with as many digits as it takes to see which is the larger. */
const char *margin_text(double error, double limit, char room[static MARGIN_SIZE]);

#endif
