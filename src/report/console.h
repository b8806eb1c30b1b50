/* console.h: a run on standard output.
 *
 * A terminal gets a progress line, and each test that does not simply pass as it ends.  Anything
 * else gets a plain line for each test, in the order of the cases.  A change is shown once, and
 * later tests that have it refer back. */
#ifndef REPORT_CONSOLE_H
#define REPORT_CONSOLE_H

#include "base/color.h"
#include "model/totals.h"
#include "report/reporter.h"

struct console_settings {
	const struct palette *palette;
	const char *root;
	const char *rerun; /* the command that, with "--id ID" after it, runs one test; or NULL */
	struct notices notices; /* those of the suite itself */
	size_t case_count;
	bool is_live; /* show the progress line */
	bool is_verbose; /* show passes and their notes too, and each failure in full */
	bool is_brief; /* show only a line for each test that does not simply pass */
	bool shows_tolerance;
};

struct reporter *console_reporter(const struct console_settings *settings, struct arena *arena);

/* Take the progress line away. */
void console_clear(struct reporter *console);

/* The same, and print the failures by change, the totals and the counts of notices. */
void console_finish(struct reporter *console, const struct run_totals *totals);

#endif
