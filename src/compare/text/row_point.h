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
double row_point_projection(const struct line_matcher *matcher, struct slice line);
struct interval row_box_projection(const struct line_matcher *matcher,
				   const struct coverage *coverage, struct slice line);

/* The same from only the first few numbers and the text round them, which is quicker still.  Each
 * member of a line's key lies in the range of any line that it matches. */
struct row_key {
	uint64_t key; /* the text and two numbers */
	float check; /* a third */
};

struct key_range {
	struct row_key low, high;
};

struct row_key row_key(const struct line_matcher *matcher, struct slice line);
struct key_range row_key_range(const struct line_matcher *matcher, const struct coverage *coverage,
			       struct slice line);

#endif
