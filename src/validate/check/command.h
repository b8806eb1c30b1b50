/* command.h: judge how a command of a .check file ended, and what it printed. */
#ifndef VALIDATE_CHECK_COMMAND_H
#define VALIDATE_CHECK_COMMAND_H

#include "model/trial.h"
#include "validate/check/output.h"

struct check_command {
	const char *text;
	struct location at;
	struct expected_output output;
	bool shall_fail;
};

/* The check's data. */
struct command_check {
	const struct check_command *command;
	size_t step; /* of the plan; its output goes to a file */
	struct finding *forgivable; /* set if it failed, but met all that was written about it */
};

extern const struct check_type command_check;

#endif
