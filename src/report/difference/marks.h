/* marks.h: which words of a changed line are the change. */
#ifndef REPORT_DIFFERENCE_MARKS_H
#define REPORT_DIFFERENCE_MARKS_H

#include "compare/text/difference.h"

enum { MAX_WORDS = 128 };

/* Parts of a line, in order. */
struct marks {
	struct slice items[MAX_WORDS];
	size_t len;
};

/* Mark the words in which two lines differ.  Lines with nothing in common get no marks. */
void mark_changed_words(struct marks *standard_marks, struct marks *actual_marks,
			struct slice standard, struct slice actual);

/* If two lines of `text` differ in numbers alone, mark those that are out of tolerance. */
bool mark_offending_numbers(struct marks *standard_marks, struct marks *actual_marks,
			    const struct line_pair *lines, const struct text_difference *text);

#endif
