/* lcs.h: two ways to a longest common subsequence of lines under a tolerance, for align_lines().
 *
 * Both sides of `part` must have lines. */
#ifndef COMPARE_TEXT_LCS_H
#define COMPARE_TEXT_LCS_H

#include "compare/text/texts.h"

/* Myers on the lines as they are.  False, with nothing paired, if too much has changed for that. */
bool lcs_if_cheap(line_index *partners, const struct texts *texts, struct edit part);

/* Index the lines, and set aside those that match nothing.  If Myers is still too costly, use it
 * only between anchors: lines that have just one partner.  If even that is, pair greedily there. */
void lcs_by_index(line_index *partners, const struct texts *texts, struct edit part);

#endif
