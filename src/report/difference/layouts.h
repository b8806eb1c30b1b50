/* layouts.h: the ways to lay out the diff of a text.  Private to this folder. */
#ifndef REPORT_DIFFERENCE_LAYOUTS_H
#define REPORT_DIFFERENCE_LAYOUTS_H

#include "report/difference/passage.h"

/* Context comes from the standard, so that patch(1) finds it there. */
void print_unified(struct printer *printer, const struct text_difference *text,
		   const struct passage *passage);

/* A removed or an added line by itself. */
void print_lone_line(struct printer *printer, char sign, struct slice line);

void print_side_by_side(struct printer *printer, const struct text_difference *text,
			const struct passage *passage);

/* Some hunks, with their headings and context, in the layout of the printer's style. */
void print_hunks(struct printer *printer, const struct text_difference *text,
		 struct item_range hunks);

/* The same if they fit in `room` lines.  Else their start, all the `kept` rows, and a count. */
void print_excerpt(struct printer *printer, const struct text_difference *text,
		   struct item_range hunks, const struct diff_rows *kept, size_t room);

#endif
