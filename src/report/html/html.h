/* html.h: the --html report: one page that needs no other file and no network.
 *
 * The page is data/report/page.html with the other assets and the run's data, as JSON, put in.  Its
 * scripts make all that is seen from that data, and only as it is asked for. */
#ifndef REPORT_HTML_HTML_H
#define REPORT_HTML_HTML_H

#include <stdio.h>

#include "model/record.h"
#include "model/totals.h"

struct html_report {
	const struct record *record; /* whose sandboxes are still there */
	const struct run_totals *totals;
	struct strings problems; /* why some tests could not be loaded */
	bool offers_approval;
	const char *rerun; /* the command that, with "--id ID" after it, runs one test; or NULL */
};

/* The caller checks the stream. */
void html_write(FILE *out, const struct html_report *report);

#endif
