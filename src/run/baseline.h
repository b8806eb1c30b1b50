/* baseline.h: note what a case was judged by, so that it can be judged again without running.
 *
 * Where outputs stay on the disk, the baseline has their hashes and that of the program.  Where
 * none stays, it has the specs, which tell whether a pass still holds. */
#ifndef RUN_BASELINE_H
#define RUN_BASELINE_H

#include "model/trial.h"

/* Mask the outputs that the trial leaves, as compare/mask.h describes. */
void trial_mask_outputs(struct trial *trial);

/* Fill in the result's baseline.  What cannot be noted is left out, and so counts as changed. */
void baseline_note(struct trial *trial, bool keeps_outputs);

/* The standards' part of a baseline, for a trial that has its plan. */
uint64_t baseline_standards(const struct trial *trial);

/* Whether the program or its command is no longer that of `trial->earlier`. */
bool baseline_has_other_program(const struct trial *trial);

/* With `keeps_outputs`, only of the checks that a recheck cannot repeat. */
uint64_t baseline_checks(const struct trial *trial, bool keeps_outputs);

/* `output` with only its name, and its spec as it would read in any environment and test. */
struct output *baseline_spec(const struct output *output, struct arena *arena);

/* What baseline_spec() gave for the outputs of `result`.  None, if they are gone. */
struct outputs baseline_read_specs(const struct result *result, struct arena *arena);

#endif
