/* approval.h: the steps of approving that need to know all the tests of a suite. */
#ifndef FORMAT_APPROVAL_H
#define FORMAT_APPROVAL_H

#include "approve/batch.h"
#include "format/past_suites.h"

/* Refuse each file of `batch` whose change could break another test that has it as a standard.
 * `latest` has the latest results of all the tests, and their suites are the ones searched. */
void protect_shared_standards(struct batch *batch, struct past_suites *suites,
			      const struct results *latest);

/* Approve results of the run that has just ended, and print what that changed.  `whole` is as for
 * approve_results().  A refusal is an error. */
int approve_after_run(const struct record *run, const struct results *chosen, bool whole,
		      struct arena *arena, struct error *err);

#endif
