/* script.h: the statements of one .check file.  Reads no files and runs nothing. */
#ifndef FORMAT_CHECK_SCRIPT_H
#define FORMAT_CHECK_SCRIPT_H

#include "format/check/checks/command.h"
#include "format/check/checks/comparison.h"
#include "format/check/tokens.h"

struct script_warning {
	struct location at;
	const char *text;
};

struct script {
	struct strings requirements;
	struct definitions variables;
	struct {
		VEC_OF(struct check_command);
	} commands;
	struct column_comparisons comparisons; /* without their folder */
	struct strings files_to_clean, folders_to_clean;
	struct {
		VEC_OF(struct script_warning);
	} warnings;
};

/* Read all of `tokens`, into their arena. */
int script_parse(struct script *out, struct tokens *tokens);

/* Read the `{...}` after a command. */
int command_options_parse(struct check_command *command, struct tokens *tokens);

#endif
