/* past_runs.h: the records in a history folder, with their results still unread. */
#ifndef MODEL_PAST_RUNS_H
#define MODEL_PAST_RUNS_H

#include "model/record.h"

struct past_run {
	struct record record;
	struct slice lines;
	const char *real_root;
	bool has_other_root; /* above or below the one that was asked for */
};

struct past_runs {
	VEC_OF(struct past_run);
};

/* The runs in `folder` whose root is `root`, or lies above or below it; the latest first. */
struct past_runs past_runs_list(const char *folder, const char *root, struct arena *arena);

/* Move the next result of `lines` to `line`.  Its `run_started` is filled in from `run`. */
bool past_run_next(const struct past_run *run, struct slice *lines, struct slice *line,
		   struct result_header *header);

/* Skips and tests that were never started hide no earlier result. */
static inline bool has_outcome(const struct result_header *header)
{
	return header->was_attempted && header->verdict != VERDICT_SKIP;
}

#endif
