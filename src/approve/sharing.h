/* sharing.h: keep an approval from breaking another test that has the same standard. */
#ifndef APPROVE_SHARING_H
#define APPROVE_SHARING_H

#include "approve/batch.h"

/* Whether the batch edits or deletes a file, which other tests may be using. */
bool batch_changes_old_files(const struct batch *batch);

/* Refuse the planned change of `use->standard`, if there is one, unless the test `test_id` asked
 * for it, fails already, or is sure to pass after it.  `latest` is that test's result, or NULL. */
void batch_protect(struct batch *batch, const char *test_id, const struct output *use,
		   const struct result *latest);

#endif
