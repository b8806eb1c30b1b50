/* layouts.h: the two ways to lay out the diff of a text.  Private to this folder. */
#ifndef REPORT_DIFFERENCE_LAYOUTS_H
#define REPORT_DIFFERENCE_LAYOUTS_H

#include "report/difference/passage.h"

/* Context comes from the standard, so that patch(1) finds it there. */
void print_unified(struct printer *printer, const struct text_difference *text,
		   const struct passage *passage);

void print_side_by_side(struct printer *printer, const struct text_difference *text,
			const struct passage *passage);

#endif
