/* sandbox.h: what the checks of a TextTest test all need to know of its sandbox.
 *
 * A result is a file `STEM.APP` at the top of it.  Each check has a function that adds it to the
 * trial's plan if the test needs it, and keeps pointers to the arguments. */
#ifndef FORMAT_TEXTTEST_CHECKS_SANDBOX_H
#define FORMAT_TEXTTEST_CHECKS_SANDBOX_H

#include <sys/stat.h>

#include "config/config.h"
#include "model/trial.h"

#define FRAMEWORK_FOLDER "framework_tmp"

/* Where a check reads its settings, and the environment of their values and scripts. */
struct result_rules {
	const char *application;
	const struct config *config;
	const struct strings *env;
};

/* Whether the program ended or timed out, so that what it left is worth looking at. */
bool program_has_run(const struct trial *trial);

const char *result_path(const struct trial *trial, const char *stem, const char *application);
bool is_result_name(const char *name, const char *application);

/* Whether two looks at a path show the same size and time, to the nanosecond. */
bool is_unchanged(const struct stat *before, const struct stat *after);

/* Write a result anew, so that a link that the program left there is not followed. */
int result_write(const char *path, struct slice text, struct error *err);

#endif
