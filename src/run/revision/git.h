/* git.h: read a git repository without changing it. */
#ifndef RUN_REVISION_GIT_H
#define RUN_REVISION_GIT_H

#include "base/arena.h"
#include "base/error.h"

/* Unset the variables by which git names a repository to its hooks.  They would lead our own git,
 * the builds and the tests to the wrong top, or to the user's index. */
void git_forget_repository(void);

/* The top of the working tree that holds `folder`, and the way from there to `folder`. */
int git_locate(const char **top, const char **prefix, const char *folder, struct arena *arena,
	       struct error *err);

int git_merge_base(const char **commit, const char *top, const char *revision, struct arena *arena,
		   struct error *err);

/* Write a commit's files to `target`, with those of its submodules.  One that is not checked out
 * today is left empty, with a warning. */
int git_export(const char *top, const char *commit, const char *target, struct arena *arena,
	       struct error *err);

/* Copy the working files that git does not ignore, except for those below `left_out`. */
int git_copy_work(const char *top, const char *target, const char *left_out, struct arena *arena,
		  struct error *err);

#endif
