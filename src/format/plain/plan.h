/* plan.h: the command of a plain test, and the sandbox that it starts from. */
#ifndef FORMAT_PLAIN_PLAN_H
#define FORMAT_PLAIN_PLAN_H

#include "format/plain/test.h"

/* As a case's `make_plan`. */
int plain_plan(struct trial *trial, struct error *err);

/* The program's environment, or NULL if that is our own. */
const struct strings *plain_environment(const struct trial *trial);

#endif
