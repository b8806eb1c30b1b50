/* align.h: pair lines off in order, under a tolerance.
 *
 * Paired lines always match.  They are as many as can be, unless that would cost too much. */
#ifndef COMPARE_TEXT_ALIGN_H
#define COMPARE_TEXT_ALIGN_H

#include "compare/text/texts.h"

/* Set `partners[i]` to the actual line of each standard line `i` in `part` that gets one. */
void align_lines(line_index *partners, const struct texts *texts, struct edit part);

#endif
