/* new_test.h: --init and --add, which make a TextTest suite and its tests.
 *
 * Each writes the files that define a test, and never overwrites one.  The caller then runs just
 * that test: see written_files.h. */
#ifndef FORMAT_TEXTTEST_NEW_TEST_H
#define FORMAT_TEXTTEST_NEW_TEST_H

#include "format/texttest/flags.h"
#include "format/typed_test.h"

/* Paths are absolute. */
struct new_test {
	const char *folder; /* the new test, which is the run's one PATH */
	const char *application; /* the run's -a */
	const char *program;
	const char *input_file; /* that holds our standard input; or NULL */
	const char *config_file, *config; /* the test's own, which is absent if its text is empty */
	struct strings data_names, data_sources; /* what its sandbox starts with */
	struct strings collated; /* the application's patterns under [collate_file] */
};

/* Make the application `typed->name` in `root`, with a first test. */
int new_test_init(struct new_test *out, const char *root, const struct typed_test *typed,
		  struct arena *arena, struct error *err);

/* Add a test to the application under `root`; -a says which, if there are several. */
int new_test_add(struct new_test *out, const char *root, const struct typed_test *typed,
		 const struct texttest_flags *flags, struct arena *arena, struct error *err);

#endif
