/* git.h: read a git repository without changing it. */
#ifndef RUN_REVISION_GIT_H
#define RUN_REVISION_GIT_H

#include "base/arena.h"
#include "base/error.h"

/* The top of the working tree that holds `folder`, and the way from there to `folder`. */
int git_locate(const char **top, const char **prefix, const char *folder, struct arena *arena,
	       struct error *err);

int git_merge_base(const char **commit, const char *top, const char *revision, struct arena *arena,
		   struct error *err);

/* Write a commit's files to `target`, with those of the submodules that are checked out. */
int git_export(const char *top, const char *commit, const char *target, struct arena *arena,
	       struct error *err);

/* Copy the working files that git does not ignore, except for those below `left_out`. */
int git_copy_work(const char *top, const char *target, const char *left_out, struct arena *arena,
		  struct error *err);

#endif
