/* exit_code.h: an ending other than status 0 is a result: the number, or -N for signal N. */
#ifndef FORMAT_TEXTTEST_CHECKS_EXIT_CODE_H
#define FORMAT_TEXTTEST_CHECKS_EXIT_CODE_H

#include "config/config.h"
#include "model/trial.h"

#define EXIT_CODE_STEM "exitcode"

/* For `step`, which must be the next to be added to the plan.  It comes to expect the ending that
 * the file `standard` holds, if that is not NULL. */
void exit_code_plan(struct trial *trial, struct step *step, const char *stem,
		    const char *application, const char *standard);

/* The settings for the result `stem`.  An exit code gets only those whose own stem starts with
 * "exit", since a rule or tolerance for every file would make different endings equal. */
const struct config *config_for_result(const struct config *config, const char *stem,
				       struct arena *arena);

#endif
