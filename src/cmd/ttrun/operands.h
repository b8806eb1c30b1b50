/* operands.h: the tests that ttrun's operands name.  None may be passed over. */
#ifndef CMD_TTRUN_OPERANDS_H
#define CMD_TTRUN_OPERANDS_H

#include "cmd/ttrun/settings.h"

/* Take out of `operands` those that are no file or folder, and so can only be ids. */
void operands_take_ids(struct settings *settings, struct strings *operands);

/* Load the tests at or below the PATHs, and those with the ids.  A PATH that holds no test, and is
 * no id either, is a problem. */
int operands_load(struct suite *out, const struct settings *settings, struct error *err);

#endif
