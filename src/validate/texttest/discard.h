/* discard.h: drop the results that `discard_file` and [discard_file_text] name. */
#ifndef VALIDATE_TEXTTEST_DISCARD_H
#define VALIDATE_TEXTTEST_DISCARD_H

#include "validate/texttest/sandbox.h"

void discard_plan(struct trial *trial, struct result_rules *rules);

#endif
