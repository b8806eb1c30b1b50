/* choose.h: the tests and changes that a command line names. */
#ifndef CMD_TTAPPROVE_CHOOSE_H
#define CMD_TTAPPROVE_CHOOSE_H

#include "approve/batch.h"
#include "approve/catalog.h"

/* Keep the results that `names` name.  A name is a test's id, its path in the suite, the start of
 * either up to a slash, or a file or folder that holds its standards.  One that is none of these is
 * an error. */
int choose_tests(struct results *results, const struct strings *names, struct arena *arena,
		 struct error *err);

/* Whether one of `names` is this test's own id, path, folder or standard, not that of a group. */
bool is_named_itself(const struct result *result, const struct strings *names, struct arena *arena);

/* Add the changes that `prefixes` name: each starts the id of one change or family.  A prefix may
 * also name a change of an output that can no longer be approved, which adds to `refusals`. */
int choose_changes(struct change_ids *chosen, struct strings *refusals,
		   const struct catalog *catalog, const struct strings *prefixes,
		   struct arena *arena, struct error *err);

void choose_family(struct change_ids *chosen, const struct change_family *family,
		   struct arena *arena);

#endif
