/* start.h: --init and --add, which make a TextTest suite and its tests.
 *
 * Each writes the files that define a test, and never overwrites one.  The caller then runs just
 * that test, and hands the record to start_finish(). */
#ifndef CMD_TTRUN_START_H
#define CMD_TTRUN_START_H

#include "format/texttest/flags.h"
#include "model/record.h"

struct start {
	const char *root; /* absolute: the root of the run */
	const char *folder; /* absolute: the new test, which is the run's one PATH */
	const char *application; /* the run's -a */
	struct strings data_names; /* what its sandbox starts with */
};

/* Make the application `name` in `root`, with a first test that runs `command`. */
int start_init(struct start *out, const char *root, const char *name, const struct strings *command,
	       struct arena *arena, struct error *err);

/* Add the test `name` to the application under `root`; -a says which, if there are several. */
int start_add(struct start *out, const char *root, const char *name, const struct strings *command,
	      const struct texttest_flags *flags, struct arena *arena, struct error *err);

/* Store what the test wrote as its first standards, and say what to do next. */
int start_finish(const struct start *start, const struct record *record, struct arena *arena,
		 struct error *err);

#endif
