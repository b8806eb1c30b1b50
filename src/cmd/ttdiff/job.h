/* job.h: one call of ttdiff, and its steps.  Steps that can fail return -1 with `err` set. */
#ifndef CMD_TTDIFF_JOB_H
#define CMD_TTDIFF_JOB_H

#include "cmd/ttdiff/request.h"

struct job {
	struct request request;
	struct arena *arena;
	struct comparer *comparer;
	struct chosen_rules rules;
	struct compare_spec spec; /* for `rules.stem` */
	struct comparison comparison; /* of two files */
	const char *command_failure; /* how the command ended, if not as it should have */
};

/* settings.c: read the config files and fill in `rules` and `spec`, refusing what is malformed. */
int load_settings(struct job *job, struct error *err);

/* The config's spec for `stem`, with the command line's settings laid over it. */
int spec_for_stem(struct compare_spec *out, const struct job *job, const char *stem,
		  struct arena *arena, struct error *err);

/* sides.c: fill in `comparison`, running the command if there is one. */
int read_sides(struct job *job, struct error *err);

/* approval.c: make the standard match, unless the actual text cannot be trusted.  `known`
 * is the difference, or NULL if there is none to be had. */
int approve_actual(const struct job *job, const struct difference *known, struct error *err);

/* hints.c: say what was applied to two files that differ, and what might be tried next. */
void print_hints(const struct job *job);

/* The command line as typed, but with this --filter. */
const char *command_with_filter(const struct job *job, enum filtered_sides sides);

/* The same with the actual text coming from a command. */
const char *command_with_run(const struct job *job);

/* output.c: print the difference and its explanation, and write the files that were asked for. */
int write_outputs(const struct job *job, const struct difference *difference, struct error *err);

#endif
