/* search.h: the one walk of a suite's folders, for the formats that are found by file name. */
#ifndef FORMAT_SEARCH_H
#define FORMAT_SEARCH_H

#include "format/suite.h"

/* The files at or below the request's paths, relative to the root.  Left out are folders that are
 * hidden, claimed, linked or run directories, and what `exclude` in ttkit.ini names.  A folder that
 * cannot be read becomes one of the suite's problems. */
struct strings suite_search(struct suite *suite, const struct suite_request *request);

#endif
