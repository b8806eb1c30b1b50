/* choose.h: narrow a suite's cases down to those that are asked for, whatever their format. */
#ifndef RUN_CHOOSE_H
#define RUN_CHOOSE_H

#include <stdint.h>

#include "model/case.h"

/* A case must meet all that is set.  One that could not be loaded is chosen all the same, since it
 * may stand for tests that would have been. */
struct choice {
	const char *expression; /* -k */
	struct strings ids;
	struct strings
		*not_differential; /* if set, such cases are not chosen, and it gets their ids */
	bool is_exact; /* such a case gets no special treatment */
};

/* The chosen cases and their members, in their own order.  An id that no case has is an error. */
int cases_choose(struct cases *cases, const struct choice *choice, struct arena *arena,
		 struct error *err);

/* Those whose latest result under `root` is a failure or is broken, and their members. */
int cases_keep_failed(struct cases *cases, const struct choice *choice, const char *root,
		      struct arena *arena, struct error *err);

/* Those of shard `shard` (from 1) of `count`.  It depends on the ids alone. */
void cases_keep_shard(struct cases *cases, unsigned shard, unsigned count, struct arena *arena);

/* A hash of the ids, in any order. */
uint64_t cases_hash(const struct cases *cases);

#endif
