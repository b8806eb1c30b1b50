/* data.h: the test data that a sandbox starts with. */
#ifndef FORMAT_TEXTTEST_DATA_H
#define FORMAT_TEXTTEST_DATA_H

#include "format/texttest/scope.h"
#include "model/trial.h"

/* Add the placements, and a setup step for each copy script.  Variables that name data are set to
 * its place in the sandbox. */
int data_plan(struct trial *trial, struct scope *scope, struct error *err);

#endif
