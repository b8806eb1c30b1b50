/* file.h: the one way to open a report or a patch, so that none replaces a file of the user's.
 *
 * Of the regular files that exist, only an empty one or an earlier report is replaced.  Reports are
 * known by how they start, so a new kind needs a row in file.c. */
#ifndef REPORT_FILE_H
#define REPORT_FILE_H

#include <stdio.h>

#include "base/error.h"

/* `also` is a glob for the content of other files that may be replaced, or one of these. */
#define ONLY_REPORTS ""
#define OR_PATCHES "diff --git *"
#define OR_ANY_FILE "*" /* for a name that the test format reserves for this report */

/* "-" is standard output.  Returns NULL on failure.  stream_close() closes it. */
FILE *report_open(const char *path, const char *also, struct error *err);

/* Fail if report_open() would refuse to replace the file. */
int report_check(const char *path, const char *also, struct error *err);

/* Empty the file if it is an earlier report, so that it is not taken for this run's. */
void report_discard(const char *path, const char *also);

#endif
