/* history.h: the runs of a suite that are still kept. */
#ifndef MODEL_HISTORY_H
#define MODEL_HISTORY_H

#include "model/record.h"

/* Where run directories go: $TEXTTEST_TMP, else `configured` if not NULL, else ~/.texttest/tmp. */
const char *history_folder(struct arena *arena, const char *configured);

/* The latest result of each test that has run under `root`.  Skips and tests that were never
 * started do not hide an earlier result. */
int history_latest(struct results *out, const char *root, struct arena *arena, struct error *err);

/* The run in `folder`: the folder itself if it holds a record, else the latest directly below.
 * A record there that cannot be read is an error, since it may be the latest. */
int history_find_run(const char **out, const char *folder, struct arena *arena, struct error *err);

/* Make a run directory in `folder`, named so that {INTERNAL writedir} matches paths in it.  If that
 * is not the usual history folder, a link there leads to it.  Only its user can enter it, unless
 * `is_shared` leaves that to the umask. */
int history_new_run(const char **out, const char *folder, const char *label, bool is_shared,
		    struct arena *arena, struct error *err);

/* Remove the runs of `root` from `folder` and the usual history folder, except for the last ten,
 * the other shards of those, live and renamed ones, and those that hold a test's latest failure
 * or the pass that ended it.  What cannot be removed stays. */
void history_prune(const char *folder, const char *root);

#endif
