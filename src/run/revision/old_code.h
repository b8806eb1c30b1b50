/* old_code.h: tell from a plan whether the program that it tests is the old tree's. */
#ifndef RUN_REVISION_OLD_CODE_H
#define RUN_REVISION_OLD_CODE_H

#include "model/trial.h"

/* Whether a step that does more than prepare starts a program of the tree at `top`, or gives an
 * interpreter a script of it.  A program that only reads that tree's files does not count. */
bool runs_old_code(const struct trial *trial, const char *top);

#endif
