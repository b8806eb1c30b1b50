/* exit_code.h: an ending other than status 0 is a result: the number, or -N for signal N. */
#ifndef FORMAT_TEXTTEST_CHECKS_EXIT_CODE_H
#define FORMAT_TEXTTEST_CHECKS_EXIT_CODE_H

#include "model/trial.h"

/* `step` is an index into the plan's steps. */
void exit_code_plan(struct trial *trial, size_t step, const char *stem, const char *application);

/* Let `step` expect the ending that the standard at `path` holds.  `path` may be NULL. */
void exit_code_expect(struct step *step, const char *path, struct arena *arena);

#endif
