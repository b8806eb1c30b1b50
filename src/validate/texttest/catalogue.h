/* catalogue.h: the result `catalogue`, which lists what the program created, edited and deleted. */
#ifndef VALIDATE_TEXTTEST_CATALOGUE_H
#define VALIDATE_TEXTTEST_CATALOGUE_H

#include "validate/texttest/sandbox.h"

void catalogue_plan(struct trial *trial, const struct result_rules *rules);

#endif
