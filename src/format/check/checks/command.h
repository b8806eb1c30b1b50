/* command.h: judge how a command of a .check file ended, and what it printed. */
#ifndef FORMAT_CHECK_CHECKS_COMMAND_H
#define FORMAT_CHECK_CHECKS_COMMAND_H

#include "format/check/checks/output.h"
#include "model/trial.h"

#define COMMAND_BLANKS " \t\n\v\f\r"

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
