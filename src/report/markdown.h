/* markdown.h: a user's text in Markdown, where none of it becomes markup, a link or a mention. */
#ifndef REPORT_MARKDOWN_H
#define REPORT_MARKDOWN_H

#include <stdio.h>

#include "base/slice.h"

/* A code span on one line.  In a table even a span ends at a bar, so there bars are escaped. */
void markdown_code(FILE *out, const char *text, bool is_in_table);

/* A fenced block that is coloured as a diff, after an empty line. */
void markdown_diff(FILE *out, struct slice lines);

#endif
