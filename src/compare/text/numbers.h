/* numbers.h: what the numbers of two texts come to, under a tolerance. */
#ifndef COMPARE_TEXT_NUMBERS_H
#define COMPARE_TEXT_NUMBERS_H

#include "compare/difference.h"
#include "compare/text/difference.h"

enum { NUMBERS_LISTED = 10 };

/* The numbers out of tolerance in `count` of the text's hunks.  Places are in the standard. */
struct discrepancies numbers_out_of_tolerance(const struct text_difference *text,
					      const struct hunk *hunks, size_t count,
					      struct arena *arena);

/* One of them, in words. */
struct discrepancy number_discrepancy(const struct text_difference *text,
				      const struct line_pair *lines,
				      const struct number_pair *numbers, struct arena *arena);

/* "word 3" as {WORD 3} counts, or "field 3" in a line that only commas or the like divide. */
const char *place_in_line(struct slice line, const char *number, struct arena *arena);

/* Whether rough_ratio() tells how the plain differences of these lines are judged. */
bool can_judge_plainly(const struct text_difference *text, const struct line_pair *lines);

/* The largest error of any number, as a multiple of its limit. */
double tolerance_used(const struct text_difference *text);

#endif
