/* details.h: what the page shows of a test once it is opened.  Private to this folder. */
#ifndef REPORT_HTML_DETAILS_H
#define REPORT_HTML_DETAILS_H

#include "report/html/changes.h"

/* A line of JSON for each result.  The more outputs differ, the less is kept of each. */
void details_write(struct json *json, const struct results *results, const char *root,
		   struct changes *changes);

/* A path as a shell would need it typed, with ~ for the home folder. */
const char *typed_path(struct arena *arena, const char *path);

#endif
