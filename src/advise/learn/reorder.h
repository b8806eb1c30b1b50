/* reorder.h: the step of learning that frees the order of lines. */
#ifndef ADVISE_LEARN_REORDER_H
#define ADVISE_LEARN_REORDER_H

#include "advise/learn/learner.h"

/* Add the rules for lines whose moves are harmless, and for their siblings. */
int learn_all_order(struct learner *learner, struct error *err);

#endif
