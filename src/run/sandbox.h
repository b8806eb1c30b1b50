/* sandbox.h: the folder in which a case runs. */
#ifndef RUN_SANDBOX_H
#define RUN_SANDBOX_H

#include "model/trial.h"

/* Make the trial's sandbox, empty but for the placements of its plan. */
int sandbox_make(const struct trial *trial, struct error *err);

/* Remove the folders above the sandboxes of `cases` that are left empty. */
void sandboxes_tidy(const char *directory, const struct cases *cases);

#endif
