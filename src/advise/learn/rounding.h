/* rounding.h: one set of tolerances for the noise that the model finds in each pair.
 *
 * What one pair needs must not blind the others, so outliers are left out, and coarsely printed
 * numbers get a rule of their own or nothing. */
#ifndef ADVISE_LEARN_ROUNDING_H
#define ADVISE_LEARN_ROUNDING_H

#include "advise/learn/learner.h"

int learn_tolerances(struct learner *learner, struct error *err);

#endif
