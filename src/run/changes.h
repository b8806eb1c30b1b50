/* changes.h: what a failed comparison shows, and the changes that it is made of. */
#ifndef RUN_CHANGES_H
#define RUN_CHANGES_H

#include "model/result.h"

/* For a finding with a difference or an output: write its detail, after any that its check gave,
 * and list its changes. */
void finding_describe(struct finding *finding, struct arena *arena);

#endif
