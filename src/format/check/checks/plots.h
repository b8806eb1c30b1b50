/* plots.h: the values of a comparison that failed, as the comparison itself judged them. */
#ifndef FORMAT_CHECK_CHECKS_PLOTS_H
#define FORMAT_CHECK_CHECKS_PLOTS_H

#include "format/check/checks/match.h"
#include "model/plot.h"

/* Have the pairs of a match gathered, before it starts.  They take memory from `scratch`. */
void match_start_plots(struct match *match, struct arena *scratch);

/* After its tally is complete. */
struct plots match_plots(const struct match *match, struct arena *arena);

#endif
