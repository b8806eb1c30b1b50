/* layout.h: files and folders of a suite that look meant for it, but that no run would use. */
#ifndef FORMAT_TEXTTEST_LAYOUT_H
#define FORMAT_TEXTTEST_LAYOUT_H

#include "format/texttest/application.h"

/* Add to the set `out` the entries of a folder that a testsuite file of any version names. */
int layout_listed(struct map *out, const struct listing *listing, struct arena *arena,
		  struct error *err);

/* Whether a folder directly holds a file of the application. */
bool layout_is_test_folder(const char *folder, const char *application, struct arena *arena);

/* Fail on a file, such as Config.app or stdout.APP, that is passed over for its letter case. */
int layout_check_case(const struct listing *listing, const struct application *application,
		      struct arena *arena, struct error *err);

#endif
