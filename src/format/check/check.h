/* check.h: .check files as cases, for ttcheck.  ttrun gets the same through `check_format`.
 *
 * A case runs in its file's own folder, so it has no sandbox.  Its id is the file's path from the
 * root. */
#ifndef FORMAT_CHECK_CHECK_H
#define FORMAT_CHECK_CHECK_H

#include "format/check/settings.h"
#include "format/suite.h"

struct check_options {
	struct check_settings settings; /* for every folder */
	bool never_forgives; /* a command that exits with a failure */
	bool mixed_is_sum;
	bool cleans_after_pass, cleans_after_failure;
	bool inherits_input;
	bool locks_folders; /* the files of a folder run one at a time */
};

bool is_check_file_name(const char *path);

/* Add a case for each of `files`, which are clean and relative to `root`.  One that cannot be read
 * is broken.  So are those under a bad configuration file, which is also a problem of the suite.
 * `options` is borrowed for as long as the suite lives. */
void check_load(struct suite *suite, const char *root, const struct strings *files,
		const struct check_options *options);

#endif
