/* plan.h: what running one TextTest test takes. */
#ifndef FORMAT_TEXTTEST_PLAN_H
#define FORMAT_TEXTTEST_PLAN_H

#include "model/trial.h"

/* The `make_plan` of a case whose source is its `struct node`. */
int plan_test(struct trial *trial, struct error *err);

#endif
