/* operands.h: the tests that ttrun's operands name.  None may be passed over. */
#ifndef CMD_TTRUN_OPERANDS_H
#define CMD_TTRUN_OPERANDS_H

#include "cmd/ttrun/settings.h"

/* suite_load(), with a problem for each PATH that holds no test. */
int operands_load(struct suite *out, const struct settings *settings, struct error *err);

#endif
