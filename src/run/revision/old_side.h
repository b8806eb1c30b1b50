/* old_side.h: make sure that what runs "on the old tree" is the old tree's.
 *
 * Today's program on both sides would agree with itself, and a command that fails for want of a new
 * file shows no wrong answer.  Only plans are looked at, so what a script starts is left to
 * watch.h. */
#ifndef RUN_REVISION_OLD_SIDE_H
#define RUN_REVISION_OLD_SIDE_H

#include "model/trial.h"
#include "run/revision/tree.h"

/* Mark as broken those of `cases` that would prove nothing if `run` ran them on `trees->old`. */
void old_side_check(const struct cases *cases, const struct run_context *run,
		    const struct tree_pair *trees, struct arena *arena);

#endif
