/* test.h: one test of a plain suite: an input, with the settings that hold for it. */
#ifndef FORMAT_PLAIN_TEST_H
#define FORMAT_PLAIN_TEST_H

#include "format/plain/listing.h"
#include "format/plain/settings.h"
#include "model/trial.h"

/* The streams go to hidden files, which a program that reads all that it finds passes over. */
#define STREAM_PREFIX ".ttkit-"

/* What all the tests share. */
struct plain_suite {
	const char *root;
	const struct config *rules;
	struct listings listings;
	struct map standards; /* a test for each that is named, by its absolute path */
	struct map above_standards; /* the set of folders that hold one, at any depth */
};

struct plain_test {
	struct test_case test; /* `at.file` is the input, which is absolute */
	struct needs needs;
	struct plain_suite *suite;
	const struct plain_settings *settings;
	const char *section;
	const char *path; /* of the input, from the root */
	const char *file, *name, *folder; /* the values of the placeholders */
	bool is_folder;
	struct strings
		results; /* clean, and relative to the sandbox; but see plain_result_path() */
	struct strings standards; /* absolute; one for each result, and they need not exist */

	struct plain_test *predecessor; /* that it continues; or NULL */
	bool is_continued;
	enum { UNLISTED, BEING_LISTED, LISTED } listing;
};

/* `text` with its placeholders filled in.  Each value goes through `quote`, unless that is NULL. */
const char *plain_fill(const struct plain_test *test, const char *text, const char *root,
		       const char *(*quote)(struct arena *arena, const char *value),
		       struct arena *arena);

/* Fill in `results` and `standards` from the settings. */
void plain_name_results(struct plain_test *test, struct arena *arena);

/* Where the stream, file or folder of that name is. */
const char *plain_result_path(const struct trial *trial, const char *result);

/* What such a map has for `path`, or for the standard of which it is a compressed form or an
 * alternative; or NULL. */
const struct plain_test *owner_of_standard(const struct map *standards, const char *path,
					   struct arena *arena);

#endif
