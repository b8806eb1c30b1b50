/* merge.h: join the records of several runs, usually shards, into one. */
#ifndef RUN_MERGE_H
#define RUN_MERGE_H

#include "run/run.h"

struct merge {
	struct {
		VEC_OF(struct record);
	} parts;
	struct strings problems; /* of all the parts, each once */
	struct notices notices; /* likewise */
	struct cases cases; /* stand for their results, in the same order */
};

/* Read the runs in `folders`.  It is an error if a shard is missing, given twice or unfinished, if
 * the shards are of different tests, or if two runs have the same test. */
int merge_read(struct merge *out, const struct strings *folders, struct arena *arena,
	       struct error *err);

/* Copy them into the run directory of `options`, where each result keeps its age. */
int merge_run(struct run_totals *out, const struct merge *merge, const struct run_options *options,
	      struct error *err);

#endif
