/* history.h: the runs of a suite that are still kept. */
#ifndef MODEL_HISTORY_H
#define MODEL_HISTORY_H

#include "model/record.h"

/* Where run directories go: $TEXTTEST_TMP, else `configured` if not NULL, else ~/.texttest/tmp. */
const char *history_folder(struct arena *arena, const char *configured);

/* The latest result of each test that has run under `root`.  Skips and tests that were never
 * started do not hide an earlier result. */
int history_latest(struct results *out, const char *root, struct arena *arena, struct error *err);

#endif
