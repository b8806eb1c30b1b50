/* pairing.h: pair lines off in any order, under a tolerance.
 *
 * This is a maximum bipartite matching.  It falls short of the maximum only where that is costly,
 * and only once some line is known to be left over whatever is done. */
#ifndef COMPARE_TEXT_PAIRING_H
#define COMPARE_TEXT_PAIRING_H

#include "compare/text/texts.h"

/* Set `partners[i]` to the actual line of each standard line `i` in `part` that gets one. */
void pair_lines(line_index *partners, const struct texts *texts, struct edit part);

#endif
