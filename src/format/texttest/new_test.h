/* new_test.h: --init and --add, which make a TextTest suite and its tests.
 *
 * Each writes the files that define a test, and never overwrites one.  The caller then runs just
 * that test, and hands the record to new_test_finish(). */
#ifndef FORMAT_TEXTTEST_NEW_TEST_H
#define FORMAT_TEXTTEST_NEW_TEST_H

#include "format/texttest/flags.h"
#include "model/record.h"

struct new_test {
	const char *root; /* absolute: the root of the run */
	const char *folder; /* absolute: the new test, which is the run's one PATH */
	const char *application; /* the run's -a */
	struct strings data_names; /* what its sandbox starts with */
	struct strings copied_folders; /* those of them that are folders */
};

/* Make the application `name` in `root`, with a first test that runs `command`. */
int new_test_init(struct new_test *out, const char *root, const char *name,
		  const struct strings *command, struct arena *arena, struct error *err);

/* Add the test `name` to the application under `root`; -a says which, if there are several. */
int new_test_add(struct new_test *out, const char *root, const char *name,
		 const struct strings *command, const struct texttest_flags *flags,
		 struct arena *arena, struct error *err);

/* Store what the test wrote as its first standards, and say what to do next. */
int new_test_finish(const struct new_test *start, const struct record *record, struct arena *arena,
		    struct error *err);

#endif
