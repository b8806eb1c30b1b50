/* marks.h: which words of a changed line are the change.  Private to this folder. */
#ifndef REPORT_DIFFERENCE_MARKS_H
#define REPORT_DIFFERENCE_MARKS_H

#include "compare/text/text_difference.h"

enum { MAX_WORDS = 128 };

/* Parts of a line, in order. */
struct marks {
	struct slice items[MAX_WORDS];
	size_t len;
};

/* Mark the words in which two lines of `text` differ, bar numbers that agree within tolerance.
 * Lines with next to nothing in common get no marks. */
void marks_find(struct marks *standard_marks, struct marks *actual_marks, struct slice standard,
		struct slice actual, const struct text_difference *text);

#endif
