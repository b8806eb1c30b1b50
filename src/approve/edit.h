/* edit.h: what a standard is to hold once some of its changes are approved.  Touches no file. */
#ifndef APPROVE_EDIT_H
#define APPROVE_EDIT_H

#include "approve/approve.h"
#include "approve/review.h"

/* `approved` has a flag for each change, or is NULL for all; `whole` asks for the raw output.  The
 * output must be there.  `*out`, which is in `arena` or borrowed from the review, has been checked
 * to leave just the other changes, and is compressed if the standard is.
 * Returns the effect, or -1. */
int edit_standard(struct slice *out, const struct review *review, const bool *approved, bool whole,
		  struct comparer *comparer, struct arena *arena, struct error *err);

#endif
