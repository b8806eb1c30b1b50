/* notes.h: say in words what a diff cannot show. */
#ifndef COMPARE_TEXT_NOTES_H
#define COMPARE_TEXT_NOTES_H

#include "base/string_list.h"
#include "compare/text/difference.h"

/* Line ends, the final newline, a byte-order mark and white space. */
void note_invisible_differences(struct strings *notes, const struct text_difference *text,
				struct arena *arena);

/* Where two binary files part, and their sizes. */
void note_binary_difference(struct strings *notes, struct slice standard, struct slice actual,
			    struct arena *arena);

#endif
