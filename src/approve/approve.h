/* approve.h: approving without being asked about each change, for ttdiff and for ttrun.
 *
 * Standards are edited as little as they can be, checked, and then replaced by a rename.  Prints
 * nothing. */
#ifndef APPROVE_APPROVE_H
#define APPROVE_APPROVE_H

#include "compare/compare.h"
#include "model/result.h"

enum approval_effect {
	APPROVAL_UNCHANGED, /* it already agreed */
	APPROVAL_EDITED,
	APPROVAL_CREATED,
	APPROVAL_STORED_WHOLE, /* as was asked, or as its format needs */
	APPROVAL_FELL_BACK, /* stored whole, since no smaller edit would do: say so */
	APPROVAL_DELETED,
	APPROVAL_HIDDEN, /* by an absence marker */
};

/* "edited", "created" and so on: words that a file's name can follow. */
const char *approval_effect_text(enum approval_effect effect);

/* Make the file `request->standard.path`, which need not exist, agree with `request->actual`.
 * `known` is what compare() gave for the request, or NULL.  Returns the effect, or -1 with the file
 * as it was. */
int approve_file(struct comparer *comparer, const struct comparison *request,
		 const struct difference *known, bool whole, struct arena *arena,
		 struct error *err);

struct approved_file {
	const char *path;
	enum approval_effect effect; /* never APPROVAL_UNCHANGED */
};

struct approval_outcome {
	struct {
		VEC_OF(struct approved_file);
	} files;
	struct strings refusals; /* messages; any of them is trouble, but the rest is done */
	struct strings passed_over; /* messages on results that are never approved */
};

/* Approve the outputs of results whose sandboxes are still there, known bugs, crashes and tests
 * that were cut short apart.  `whole` stores raw outputs, also those that are listed as the same. A
 * destination other than the compared standard is overwritten. */
struct approval_outcome approve_results(const struct results *results, bool whole,
					struct arena *arena);

#endif
