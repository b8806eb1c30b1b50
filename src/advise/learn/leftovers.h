/* leftovers.h: the last step of learning, which names the pairs that still differ. */
#ifndef ADVISE_LEARN_LEFTOVERS_H
#define ADVISE_LEARN_LEFTOVERS_H

#include "advise/learn/learner.h"

/* The guesses are worded for `key`. */
int list_outliers(struct learned *out, struct learner *learner, const char *key, struct error *err);

#endif
