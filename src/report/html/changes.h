/* changes.h: the failures grouped by change, as ttapprove groups them.  Private to this folder.
 *
 * Each group is shown by one example, its worst, which is taken when that output is compared for
 * its own test: no file is compared once for each of its changes. */
#ifndef REPORT_HTML_CHANGES_H
#define REPORT_HTML_CHANGES_H

#include "approve/review.h"
#include "base/json_writer.h"
#include "model/result.h"

struct changes;

/* It lives in `arena`, and borrows `results`, by whose indices it names the tests. */
struct changes *changes_of(const struct results *results, struct arena *arena) NEVER_NULL;

/* Take the examples that are in this finding's output, of which `review` is the comparison. */
void changes_take_examples(struct changes *changes, const struct finding *finding,
			   size_t finding_index, const struct review *review);

/* The members "changes", the most widespread first, and "changeCount". */
void changes_write(struct json *json, const struct changes *changes);

/* Whether changes_take_examples() has any use for that finding. */
bool changes_want_example(const struct changes *changes, const struct finding *finding);

#endif
