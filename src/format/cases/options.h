/* options.h: which of a listed case's options concern a target. */
#ifndef FORMAT_CASES_OPTIONS_H
#define FORMAT_CASES_OPTIONS_H

#include "format/cases/listing.h"
#include "format/cases/target.h"

/* The case's options for the solver: the target's own if there are such, else those for any solver,
 * else "". */
const char *solver_options_of(const struct listed *listed, const struct target *target);

/* Whether an option is one of the modelling system: not a comment, nor any solver's. */
bool is_system_option(const struct target *target, struct slice key);

#endif
