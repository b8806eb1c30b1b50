/* written_files.h: have a new test compare the files that its first run wrote. */
#ifndef FORMAT_TEXTTEST_WRITTEN_FILES_H
#define FORMAT_TEXTTEST_WRITTEN_FILES_H

#include "format/texttest/new_test.h"

struct written_file {
	const char *name; /* from the sandbox */
	const char *stem; /* of its standard; NULL if it is not compared */
	const char *reason; /* why not, to follow "since" */
};

struct written_files {
	VEC_OF(struct written_file);
	struct strings untouched; /* the stems of inputs that are named like results */
};

/* Those that are new or changed, but for hidden ones and those that are results already. */
int written_files_find(struct written_files *out, const struct new_test *test, const char *sandbox,
		       struct arena *arena, struct error *err);

/* Write the test's config file anew, so that it collates the files that have a stem. */
int written_files_store(const struct written_files *files, const struct new_test *test,
			struct arena *arena, struct error *err);

#endif
