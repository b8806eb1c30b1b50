/* commands.h: the commands of a plan, as the options change them and as people see them. */
#ifndef RUN_COMMANDS_H
#define RUN_COMMANDS_H

#include "base/map.h"
#include "model/trial.h"

/* A path among these is absolute. */
struct command_changes {
	struct strings programs; /* each replaces the programs that have its file name */
	struct strings wrapper; /* words to put before the tested program */
	struct strings variables; /* NAME=value, for the tested program */
	const char *rounding_mode; /* for it too: one of `rounding_modes`, or NULL */

	/* Results by id, or NULL.  A test that takes far longer than it did there is ended. */
	const struct map *usual_results;
};

/* Whether the step runs the program under test, and does not just prepare for that. */
bool step_is_tested(const struct step *step);

/* Apply them to the trial's plan.  A single program replaces a test's only one whatever its name.
 * This fails rather than leave a test with none replaced. */
int commands_adjust(struct trial *trial, const struct command_changes *changes, struct error *err);

/* The command as it would be typed, with its standard input and without secrets. */
const char *command_text(struct arena *arena, const struct command *command);

/* Put the commands of the steps that ran into the result. */
void commands_record(struct trial *trial);

#endif
