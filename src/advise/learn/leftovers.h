/* leftovers.h: the last step of learning, which notes what is not explained. */
#ifndef ADVISE_LEARN_LEFTOVERS_H
#define ADVISE_LEARN_LEFTOVERS_H

#include "advise/learn/learner.h"

/* Compare every text under the lesson, and fill in its `is_complete` and its leftovers. */
int check_lesson(struct learner *learner, struct error *err);

#endif
