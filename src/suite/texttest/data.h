/* data.h: the test data that a sandbox starts with. */
#ifndef SUITE_TEXTTEST_DATA_H
#define SUITE_TEXTTEST_DATA_H

#include "model/trial.h"
#include "suite/texttest/scope.h"

/* Add the placements, and a setup step for each copy script.  Variables that name data are set to
 * its place in the sandbox. */
int data_plan(struct trial *trial, struct scope *scope, struct error *err);

#endif
