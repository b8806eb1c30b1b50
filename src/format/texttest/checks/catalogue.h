/* catalogue.h: the result `catalogue`, which lists what the program created, edited and deleted. */
#ifndef FORMAT_TEXTTEST_CHECKS_CATALOGUE_H
#define FORMAT_TEXTTEST_CHECKS_CATALOGUE_H

#include "format/texttest/checks/sandbox.h"

void catalogue_plan(struct trial *trial, const struct result_rules *rules);

#endif
