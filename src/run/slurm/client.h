/* client.h: Slurm's commands.  A job array is known by its id.  If sbatch is cut short before it
 * gives one, the array is found in the queue by its script. */
#ifndef RUN_SLURM_CLIENT_H
#define RUN_SLURM_CLIENT_H

#include "run/slurm/slurm.h"

/* Refuses what would keep us from following the job. */
int slurm_check_options(const struct slurm_options *slurm, struct error *err);

/* How many tasks to use at most: by the options, the size of the partition and MaxArraySize. */
int slurm_task_limit(size_t *out, const struct slurm_options *slurm, struct arena *arena,
		     struct error *err);

struct job_array {
	const char *name;
	const char *folder; /* where its logs go */
	const char *script;
	size_t tasks;
	const char *id; /* NULL until it is submitted */
};

int slurm_submit(struct job_array *array, const struct slurm_options *slurm, struct arena *arena,
		 struct error *err);

struct array_state {
	size_t unended;
	const char **endings; /* of each task, in Slurm's word; NULL if none was seen */
	struct strings wait_reasons; /* why tasks wait, unless they merely wait for their turn */
	size_t too_long; /* tasks that ask for more time than their partition allows */
};

/* Asks once, and fails if the controller does not answer.  Endings that Slurm has since forgotten
 * stay in `state`. */
int slurm_look(struct array_state *state, const struct job_array *array, struct arena *arena,
	       struct error *err);

/* Warns if that cannot be done. */
void slurm_cancel(struct job_array *array, struct arena *arena);

#endif
