/* slide.h: move hunks to where they read best.  Private to this folder. */
#ifndef DIFF_SLIDE_H
#define DIFF_SLIDE_H

#include "diff/diff.h"

/* A hunk that only adds or only removes can often lie in several places.  Join it to a neighbour if
 * it can reach one; else let it end on a blank line; else put it as late as it can go. */
void slide_hunks(struct hunks *hunks, struct slice standard, struct slice actual);

#endif
