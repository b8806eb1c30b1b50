/* row_point.h: a line as a point in space, and the box round it that holds all its partners. */
#ifndef COMPARE_TEXT_ROW_POINT_H
#define COMPARE_TEXT_ROW_POINT_H

#include "compare/text/line_match.h"

/* The first coordinate stands for the line's text and its count of numbers.  Numbers that find no
 * room after it are added to the last. */
enum { MAX_DIMENSIONS = 64 };

struct interval {
	double low, high;
};

/* Both return the number of dimensions.  No coordinate is a NaN. */
size_t row_point(double out[MAX_DIMENSIONS], const struct line_matcher *matcher, struct slice line);
size_t row_box(struct interval out[MAX_DIMENSIONS], const struct line_matcher *matcher,
	       const struct coverage *coverage, struct slice line);

/* The same in a single dimension: less telling, but small enough to keep for every line. */
double row_point_shadow(const struct line_matcher *matcher, struct slice line);
struct interval row_box_shadow(const struct line_matcher *matcher, const struct coverage *coverage,
			       struct slice line);

#endif
