/* tap.h: results in the Test Anything Protocol, which Meson, Automake and prove read. */
#ifndef REPORT_TAP_H
#define REPORT_TAP_H

#include <stdio.h>

#include "report/reporter.h"

/* Write the plan for `count` tests, and a failing test more if there are `problems`.  A run that
 * ends early falls short of the plan.  Files are named from `root`. */
struct reporter *tap_reporter(FILE *out, size_t count, const struct strings *problems,
			      const char *root, struct arena *arena);

#endif
