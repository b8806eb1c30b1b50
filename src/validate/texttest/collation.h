/* collation.h: turn files that the program wrote into results, as [collate_file] says. */
#ifndef VALIDATE_TEXTTEST_COLLATION_H
#define VALIDATE_TEXTTEST_COLLATION_H

#include "validate/texttest/sandbox.h"

void collation_plan(struct trial *trial, const struct result_rules *rules);

#endif
