/* command_line.h: ttrun's options and their keys in ttkit.ini, and which of them go together. */
#ifndef CMD_TTRUN_COMMAND_LINE_H
#define CMD_TTRUN_COMMAND_LINE_H

#include "cmd/ttrun/settings.h"

/* Options that do not go into the settings as they are typed. */
struct typed {
	struct strings paths;
	const char *shard;
	const char *engine;
	struct strings list_folders;
	bool fail_fast, merges;
};

/* Fill in what the command line says, from `out->arena`.  Bad usage exits. */
int command_line_read(struct settings *out, struct typed *typed, int argc, char **argv,
		      struct error *err);

#endif
