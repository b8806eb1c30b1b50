/* search.h: the one walk of a suite's folders, for the formats that are found by file name. */
#ifndef FORMAT_SEARCH_H
#define FORMAT_SEARCH_H

#include "base/folder.h"
#include "format/suite.h"

/* The globs of `exclude` in ttkit.ini; and whether one matches a path from the root, or its end. */
struct strings search_exclusions(const struct suite_request *request, struct arena *arena);
bool is_excluded(const struct strings *exclusions, const char *path);

bool is_run_directory(const struct entries *entries);

/* The files at or below the request's paths, relative to the root.  Left out are folders that are
 * hidden, claimed, linked or run directories, and what `exclude` in ttkit.ini names.  A folder that
 * cannot be read becomes one of the suite's problems. */
struct strings suite_search(struct suite *suite, const struct suite_request *request);

#endif
