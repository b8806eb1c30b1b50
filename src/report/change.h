/* change.h: one change of a review, as ttapprove and the console show it. */
#ifndef REPORT_CHANGE_H
#define REPORT_CHANGE_H

#include "approve/review.h"
#include "report/difference/write.h"

/* Its summary, and as much of it as the style has room for. */
void change_write(FILE *out, const struct review *review, size_t index,
		  const struct summary *summary, const struct difference_style *style);

#endif
