/* slurm.h: run cases as a Slurm job array, over a shared file system.
 *
 * Each array task is ttrun itself, given a list of ids.  It publishes its results as files, and
 * only those files count: Slurm is asked nothing but whether any task is still to end. */
#ifndef RUN_SLURM_SLURM_H
#define RUN_SLURM_SLURM_H

#include "run/run.h"

/* In the run directory: the lists, the job scripts and the logs; and the results on their way. */
#define SLURM_FOLDER "ttkit-slurm"
#define SLURM_RESULTS SLURM_FOLDER "/results"

/* Ends the name of a task's last file of results. */
#define SLURM_LAST ".last"

struct slurm_options {
	const char *partition, *time, *memory, *account; /* each may be NULL */
	struct strings arguments; /* more for sbatch */
	unsigned tasks; /* at most; 0 to go by the size of the partition */
	unsigned cpus; /* for each task; a case that needs more raises it */
	double patience; /* seconds for which the controller may be away */
	struct strings ttrun_arguments; /* with which a task loads the same suite */
};

/* Like run_cases().  Cases that a first array leaves without a result are submitted once more. */
int slurm_run(struct run_totals *out, const struct cases *cases, const struct run_options *options,
	      const struct slurm_options *slurm, struct error *err);

/* The task's side: the ids in the file `list`, and then running those cases. */
int slurm_task_ids(struct strings *out, const char *list, struct arena *arena, struct error *err);
int slurm_task_run(const char *list, const struct cases *cases, const struct run_options *options,
		   struct error *err);

#endif
