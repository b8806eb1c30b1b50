/* region.h: the diff of a stretch of two texts, line by line.  Private to this folder. */
#ifndef DIFF_REGION_H
#define DIFF_REGION_H

#include "diff/diff.h"

/* Whole lines of one text, and where they are in it. */
struct region {
	struct slice text;
	size_t line, offset;
};

/* Move past `bytes` of `region`, which hold `lines` lines. */
static inline void region_skip(struct region *region, size_t bytes, size_t lines)
{
	*region = (struct region){ slice_skip(region->text, bytes), region->line + lines,
				   region->offset + bytes };
}

/* Move both past the lines that they start with in common. */
void regions_skip_equal(struct region *a, struct region *b);

/* Append the hunks between the first `a_len` bytes of `a` and the first `b_len` of `b` to `out`,
 * which is on the heap, and move past them.  Every line is hashed.  The cost is bounded as if
 * there were `more_lines` more to pay for. */
void regions_diff(struct hunks *out, struct region *a, size_t a_len, struct region *b, size_t b_len,
		  size_t more_lines);

#endif
