/* written.h: find the files that tests write into a source tree, and not into their sandboxes. */
#ifndef RUN_REVISION_WRITTEN_H
#define RUN_REVISION_WRITTEN_H

#include <time.h>

#include "run/revision/tree.h"

/* A time, by the file system's clock, that is later than all that has been written so far. */
int written_mark(struct timespec *out, const struct tree_pair *trees, struct error *err);

/* The names, in order, of the files below either root that were written since `mark`.  Git's
 * folders and Python's caches are passed over. */
int written_since(struct strings *out, struct timespec mark, const struct tree_pair *trees,
		  struct arena *arena, struct error *err);

#endif
