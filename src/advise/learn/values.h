/* values.h: rules that each replace one value, such as a duration, a date or a process id.
 *
 * Between two runs of one build, any value of such a shape gets one if it varies.  Between two
 * builds a bug may have moved it, so its words must vouch for it too, or else the evidence of most
 * pairs. */
#ifndef ADVISE_LEARN_VALUES_H
#define ADVISE_LEARN_VALUES_H

#include "advise/learn/learner.h"

/* From a sample of the changes, so it may take several calls. */
int learn_values(struct learner *learner, struct error *err);

/* Durations that did not vary, but that only a clock can have given.  A short run takes "0.0 secs"
 * many times over, and then once does not. */
int learn_clocks(struct learner *learner, struct error *err);

#endif
