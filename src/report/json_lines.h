/* json_lines.h: the --json report: one object a line, as each test ends. */
#ifndef REPORT_JSON_LINES_H
#define REPORT_JSON_LINES_H

#include <stdio.h>

#include "report/reporter.h"

/* `out` stays the caller's, who checks it for errors on closing it. */
struct reporter *json_lines_reporter(FILE *out, struct arena *arena);

#endif
