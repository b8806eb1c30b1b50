/* discard.h: drop the results that `discard_file` and [discard_file_text] name. */
#ifndef FORMAT_TEXTTEST_CHECKS_DISCARD_H
#define FORMAT_TEXTTEST_CHECKS_DISCARD_H

#include "format/texttest/checks/sandbox.h"

void discard_plan(struct trial *trial, struct result_rules *rules);

#endif
