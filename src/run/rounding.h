/* rounding.h: run a test's programs under another rounding mode, and tell whether that worked.
 *
 * The library of src/preload sets the mode, and keeps a log for each test in the run directory. */
#ifndef RUN_ROUNDING_H
#define RUN_ROUNDING_H

#include "model/trial.h"

enum { ROUNDING_MODE_COUNT = 3 };
extern const char *const rounding_modes[ROUNDING_MODE_COUNT]; /* all but to nearest */

/* Find the library.  It fails if that is missing, or has a path that the loader cannot take. */
int rounding_library(const char **out, struct arena *arena, struct error *err);

/* Add to `env` what makes `command`, a step of `trial`, run under `mode`. */
int rounding_impose(struct strings *env, const char *mode, const struct command *command,
		    const struct trial *trial, struct error *err);

/* After the test `id` has run in `directory`: NULL if the mode held in all its programs, and some
 * of them rounded under it.  Otherwise what went wrong, as a clause. */
const char *rounding_doubt(const char *directory, const char *id, struct arena *arena);

#endif
