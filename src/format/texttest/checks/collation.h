/* collation.h: turn files that the program wrote into results, as [collate_file] says. */
#ifndef FORMAT_TEXTTEST_CHECKS_COLLATION_H
#define FORMAT_TEXTTEST_CHECKS_COLLATION_H

#include "format/texttest/checks/sandbox.h"

void collation_plan(struct trial *trial, const struct result_rules *rules);

#endif
