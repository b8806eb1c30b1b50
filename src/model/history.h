/* history.h: the runs of a suite that are still kept. */
#ifndef MODEL_HISTORY_H
#define MODEL_HISTORY_H

#include "model/case.h"
#include "model/record.h"

/* Where run directories go: $TEXTTEST_TMP, else `configured` if not NULL, else ~/.texttest/tmp. */
const char *history_folder(struct arena *arena, const char *configured);

/* The latest result of each test at or below `root`, the latest first.  A run that was started in a
 * folder above or below counts too, and its results have their ids and paths under its own root.
 * A skip hides no other result, and a merged result is as old as the run that it came from. */
int history_latest(struct results *out, const char *root, struct arena *arena, struct error *err);

/* The same for each of `cases` in turn, with NULL for one that has no result. */
int history_of_cases(struct results *out, const struct cases *cases, const char *root,
		     struct arena *arena, struct error *err);

/* What names a test under every root: the file that defines it, and its id less the way from the
 * root to that file's folder.  NULL if the file is not known, or is outside the root. */
const char *history_identity(const char *id, const char *file, const char *root,
			     struct arena *arena);

/* Whether one real path is at or below the other, with no other repository's top between them. */
bool history_is_same_project(const char *root, const char *other, struct arena *arena);

bool history_has_run_name(const char *directory);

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
