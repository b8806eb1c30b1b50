/* round.h: the files of one submission: each task's list of ids, the job script and the logs. */
#ifndef RUN_SLURM_ROUND_H
#define RUN_SLURM_ROUND_H

#include "run/slurm/balance.h"
#include "run/slurm/client.h"

struct round {
	unsigned number; /* from 1 */
	struct shares shares;
	struct job_array array;
};

/* Write the files for `round`'s number and shares, and fill in its array. */
int round_write(struct round *round, const char *run_directory, const struct strings *arguments,
		struct arena *arena, struct error *err);

/* Why a task, which ended in Slurm's `state` (or NULL), may have left cases without a result. */
const char *round_task_failure(const struct round *round, size_t task, const char *state,
			       struct arena *arena);

#endif
