/* sandbox.h: the folder in which a case runs. */
#ifndef RUN_SANDBOX_H
#define RUN_SANDBOX_H

#include "model/trial.h"

/* An emptied sandbox that waits to be renamed into the next.  On a disk, making and removing its
 * folders would cost a third as much as starting a small program.  A zeroed one holds nothing. */
struct spare {
	struct arena *arena;
	const char *path; /* NULL while there is none */
	struct strings folders; /* the empty ones left in it */
	mode_t usual_mode; /* of a folder that we have just made; 0 until the first */
};

/* Make the trial's sandbox, empty but for the placements of its plan. */
int sandbox_make(const struct trial *trial, struct spare *spare, struct error *err);

/* Get rid of the trial's sandbox, perhaps by making it the spare one. */
int sandbox_retire(const struct trial *trial, struct spare *spare, struct error *err);

void spare_remove(struct spare *spare);

/* Remove the folders above the sandboxes of `cases` that are left empty. */
void sandboxes_tidy(const char *directory, const struct cases *cases);

#endif
