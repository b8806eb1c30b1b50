/* marks.h: which words of a changed line are the change. */
#ifndef REPORT_DIFFERENCE_MARKS_H
#define REPORT_DIFFERENCE_MARKS_H

#include "compare/text/difference.h"

enum { MAX_WORDS = 128, MAX_FOCI = 4 };

/* Parts of a line, in order. */
struct marks {
	struct slice items[MAX_WORDS + MAX_FOCI];
	size_t len;

	/* Those that a cut must keep in sight: the first number, the one that moved furthest, a NaN
	 * or a change of sign, and a changed word. */
	struct slice foci[MAX_FOCI];
	size_t focus_count;
};

/* Mark the words in which two lines differ.  Lines with nothing in common get no marks. */
void mark_changed_words(struct marks *standard_marks, struct marks *actual_marks,
			struct slice standard, struct slice actual);

/* If two lines of `text` differ in numbers alone, mark those that are out of tolerance.  With
 * `may_have_words`, the first changed word is marked too. */
bool mark_offending_numbers(struct marks *standard_marks, struct marks *actual_marks,
			    const struct line_pair *lines, const struct text_difference *text,
			    bool may_have_words);

#endif
