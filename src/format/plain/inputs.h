/* inputs.h: what the sandbox of a plain test holds at the start. */
#ifndef FORMAT_PLAIN_INPUTS_H
#define FORMAT_PLAIN_INPUTS_H

#include "format/plain/test.h"

/* Add to the plan's placements the input, the files that share its name, and what `inputs` names.
 * Standards and old results are left out, but for one that `inputs` names without a glob. */
int plain_place_inputs(struct trial *trial, struct error *err);

/* Whether the test, or one that it continues, copies the file `name` of the sandbox from the suite,
 * and no program has written it since. */
bool plain_is_copied_input(const struct trial *trial, const char *name);

#endif
