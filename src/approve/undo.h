/* undo.h: take back the last approval of a suite.
 *
 * Each root has one journal, a private file in the history folder.  It has the bytes that the files
 * held, and then a line of JSON that lists them. */
#ifndef APPROVE_UNDO_H
#define APPROVE_UNDO_H

#include "approve/batch.h"

/* Write the journal for a batch that is about to be written, unless that changes nothing.  Approval
 * goes on without one, after a warning. */
void undo_prepare(const struct batch *batch, const char *root);

struct undo_outcome {
	struct strings restored, removed; /* paths */
	struct strings refusals; /* messages on files that have changed again, and so are left */
};

/* Undo the last approval that was made under `root`, or in a folder above or below it.  The journal
 * is removed once all of it is undone. */
int undo_last(struct undo_outcome *out, const char *root, bool is_dry_run, struct arena *arena,
	      struct error *err);

#endif
