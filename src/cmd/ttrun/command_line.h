/* command_line.h: ttrun's options, and which of them go together. */
#ifndef CMD_TTRUN_COMMAND_LINE_H
#define CMD_TTRUN_COMMAND_LINE_H

#include <limits.h>

#include "cmd/ttrun/settings.h"

/* What --jobs and --retries are if they are not given.  A --timeout that is not is negative. */
#define UNSET_COUNT UINT_MAX

/* Options that do not go into the settings as they are typed. */
struct typed {
	struct strings paths;
	const char *shard;
	const char *engine;
	struct strings sbatch, list_folders;
	bool fail_fast, merges;
};

/* Fill in what the command line says, from `out->arena`.  Bad usage exits. */
int command_line_read(struct settings *out, struct typed *typed, int argc, char **argv,
		      struct error *err);

#endif
