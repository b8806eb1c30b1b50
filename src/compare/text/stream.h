/* stream.h: the verdict alone, by walking two texts in step, in little memory. */
#ifndef COMPARE_TEXT_STREAM_H
#define COMPARE_TEXT_STREAM_H

#include "compare/text/line_match.h"
#include "filter/filter.h"

/* A text, and the filter that it is to go through, or NULL. */
struct text_source {
	struct slice text;
	const struct filter *filter;
};

/* Whether each line matches the one at its position: 1, 0 or -1.  Under a tolerance the filters
 * must normalise line ends.  {SCALED} and {ANYSIGN} allow nothing here, so a 0 may not be final. */
int match_in_step(const struct line_matcher *matcher, struct text_source standard,
		  struct text_source actual, struct arena *arena, struct error *err);

/* Take from two large texts some first lines that match, on several threads.  Their filters must
 * treat each line on its own. */
void skip_matching_start(const struct line_matcher *matcher, struct text_source *standard,
			 struct text_source *actual);

#endif
