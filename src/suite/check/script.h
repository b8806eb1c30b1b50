/* script.h: the statements of one .check file.  Reads no files and runs nothing. */
#ifndef SUITE_CHECK_SCRIPT_H
#define SUITE_CHECK_SCRIPT_H

#include "suite/check/tokens.h"
#include "validate/check/command.h"
#include "validate/check/comparison.h"

struct script {
	struct strings requirements;
	struct definitions variables;
	struct {
		VEC_OF(struct check_command);
	} commands;
	struct column_comparisons comparisons; /* without their folder */
	struct strings files_to_clean, folders_to_clean;
};

/* Read all of `tokens`, into their arena. */
int script_parse(struct script *out, struct tokens *tokens);

/* Read the `{...}` after a command. */
int command_options_parse(struct check_command *command, struct tokens *tokens);

#endif
