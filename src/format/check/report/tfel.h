/* tfel.h: the reports that tfel-check writes: on the terminal, in tfel-check.log, and in a log and
 * a JUnit file beside each .check file.  Ids are paths from the working directory. */
#ifndef FORMAT_CHECK_REPORT_TFEL_H
#define FORMAT_CHECK_REPORT_TFEL_H

#include "base/color.h"
#include "report/reporter.h"

struct tfel_report {
	struct reporter reporter;

	const struct palette *palette;
	FILE *log; /* stays the caller's, who checks it for errors */
	/* A file and its commands are shown as they go, so one must run at a time. */
	bool announces;
	const struct test_case *announced;
	bool has_lost_output; /* a file could not be written, which a message has said */
};

struct tfel_report tfel_report_for(const struct palette *palette, FILE *log, bool announces);

/* Empty what an earlier run wrote beside this .check file. */
void tfel_discard_reports(const char *path, struct arena *arena);

#endif
