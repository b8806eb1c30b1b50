/* passage.h: hunks that are shown together, and the context around them. */
#ifndef REPORT_DIFFERENCE_PASSAGE_H
#define REPORT_DIFFERENCE_PASSAGE_H

#include "compare/text/difference.h"
#include "report/difference/printer.h"

struct passage {
	const struct hunk *hunks;
	size_t count;

	/* From the first line of context to the last.  A unified diff shows none from the actual
	 * text, and so gets only the numbers of its lines, not their bytes. */
	struct hunk whole;
};

/* How many hunks from `first` on are so close that their context touches. */
size_t passage_length(const struct text_difference *text, size_t first, size_t context);

/* The passage of `count` hunks from `first` on.  Its context stops at the hunks beside it. */
struct passage passage_of(const struct text_difference *text, size_t first, size_t count,
			  const struct difference_style *style);

/* The unchanged lines before hunk `index` of the passage, or after the last if that is `count`. */
struct hunk passage_context(const struct passage *passage, size_t index);

/* The "@@" line. */
void passage_print_heading(struct printer *printer, const struct passage *passage);

#endif
