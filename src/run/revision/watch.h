/* watch.h: notice if the old tree's tests open one of today's changed files.
 *
 * A script with an absolute path, or a package installed as a link to the working tree, runs
 * today's code on both sides, and no plan shows it. */
#ifndef RUN_REVISION_WATCH_H
#define RUN_REVISION_WATCH_H

#include "base/error.h"
#include "base/string_list.h"

/* Add the files below `today` that `old` has too, but with other content. */
int changed_files(struct strings *out, const char *old, const char *today, struct arena *arena,
		  struct error *err);

/* It lasts as long as `arena`, and passes over files below the folders in `shared`.  Where the
 * system refuses, it returns NULL with `err` set. */
struct file_watch;
struct file_watch *watch_start(const struct strings *files, const struct strings *shared,
			       struct arena *arena, struct error *err);

/* The first file that has been opened since, by any process of this machine; or NULL. */
const char *watch_opened(const struct file_watch *watch);

#endif
