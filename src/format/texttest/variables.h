/* variables.h: a test's environment, from its `environment` files. */
#ifndef FORMAT_TEXTTEST_VARIABLES_H
#define FORMAT_TEXTTEST_VARIABLES_H

#include "format/texttest/scope.h"

/* Make `scope->env` the test's.  Before a run there is neither folder, and both are NULL. */
int variables_apply(struct scope *scope, const char *run_folder, const char *sandbox,
		    struct error *err);

/* What a program gets: `scope->env` less the variables that are cleared. */
const struct strings *variables_for_program(const struct scope *scope);

#endif
