/* lines.h: rules for the lines that the pairs, taken together, show to be about the run.
 *
 * A bug moves a result in every pair too, so nature.h's results get a rule only if they vary
 * between runs of one build.  The samples should be under a tolerance that passes their noise. */
#ifndef ADVISE_LEARN_LINES_H
#define ADVISE_LEARN_LINES_H

#include "advise/learn/learner.h"

/* One rule for a mark that many such lines start with. */
int learn_marks(struct learner *learner, struct error *err);

/* One for the rows under a heading that speaks of timing, since they come and go. */
int learn_timing_tables(struct learner *learner, struct error *err);

/* The setting under which the width of blanks does not count. */
int learn_blanks(struct learner *learner, struct error *err);

/* One for each other kind of line. */
int learn_lines(struct learner *learner, struct error *err);

#endif
