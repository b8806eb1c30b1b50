/* folder_report.h: the Markdown report of two folders' differences. */
#ifndef REPORT_FOLDER_REPORT_H
#define REPORT_FOLDER_REPORT_H

#include <stdio.h>

#include "compare/difference.h"

/* A summary, and a section for each file that changed or could not be compared.  `folders` comes
 * from compare_folders().  The labels say what the two sides are: paths, or revisions. */
void folder_report_write(FILE *out, const struct difference *folders, const char *standard_label,
			 const char *actual_label);

/* A line that says how many files changed, and how many did not. */
void folder_counts_write(FILE *out, const struct difference *folders);

#endif
