/* typed_command.h: a command as the user typed it, turned into a test's definition.
 *
 * A test runs in a sandbox and a suite may be moved, so files are named from the suite's folder. */
#ifndef FORMAT_TEXTTEST_TYPED_COMMAND_H
#define FORMAT_TEXTTEST_TYPED_COMMAND_H

#include "format/typed_test.h"

/* All but `program`, `data_names` and `data_sources` is text for config and options files. */
struct test_command {
	const char *interpreter; /* or "" */
	const char *executable;
	const char *program; /* the executable's absolute path */
	const char *options;
	const char *environment;
	struct strings data; /* for copy_test_path: the files and folders to copy */
	struct strings data_names; /* theirs in the sandbox */
	struct strings data_sources; /* and their absolute paths */
};

/* `folder` is the application's.  Fails if the program is not there, or if the test could write
 * into the suite through an argument. */
int test_command_from(struct test_command *out, const struct typed_test *typed, const char *folder,
		      const char *application, struct arena *arena, struct error *err);

#endif
