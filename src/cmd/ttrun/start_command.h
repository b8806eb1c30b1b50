/* start_command.h: a command as the user typed it, turned into a test's definition.
 *
 * A test runs in a sandbox and a suite may be moved, so files are named from the suite's folder. */
#ifndef CMD_TTRUN_START_COMMAND_H
#define CMD_TTRUN_START_COMMAND_H

#include "base/error.h"
#include "base/string_list.h"

/* All but `program` and `data_names` is text for config and options files. */
struct test_command {
	const char *interpreter; /* or "" */
	const char *executable;
	const char *program; /* the executable's absolute path */
	const char *options;
	struct strings data; /* for copy_test_path: the files that the arguments name */
	struct strings data_names; /* theirs in the sandbox */
};

/* `folder` is the application's.  Fails if the program is not there. */
int test_command_from(struct test_command *out, const struct strings *words, const char *folder,
		      struct arena *arena, struct error *err);

#endif
