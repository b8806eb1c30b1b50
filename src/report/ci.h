/* ci.h: a run as a CI service shows it: a summary in Markdown, and GitHub's annotations. */
#ifndef REPORT_CI_H
#define REPORT_CI_H

#include <stdio.h>

#include "model/record.h"

/* The totals and the failures, in no more than a comment on a pull request may hold. */
void ci_write_summary(FILE *out, const struct record *record);

/* An ::error command for each failure, with files named from the folder `workspace`. */
void ci_write_annotations(FILE *out, const struct record *record, const char *workspace);

#endif
