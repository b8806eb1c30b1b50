/* reports.h: the reports that the settings ask for. */
#ifndef CMD_TTRUN_REPORTS_H
#define CMD_TTRUN_REPORTS_H

#include "cmd/ttrun/session.h"

struct reports {
	struct reporter *console;
	FILE *files[MAX_REPORTS];
};

/* A heading, and an option and a key of ttkit.ini for each kind of report. */
const struct option_row *report_options(struct settings *settings);

bool settings_have_reports(const struct settings *settings);

/* Empty the earlier reports that this run is to replace. */
void reports_discard(const struct settings *settings);

/* For settings that could not be gathered: find the root, the reports and the run folder as well as
 * may be, and discard those reports. */
void reports_recover(struct settings *settings);

/* Open the files, so that a bad name shows before the run, and add the reporters to its options. */
int reports_open(struct reports *out, struct session *session, struct error *err);

/* Print the totals, write what is made from the record, and close the files. */
int reports_close(const struct reports *reports, const struct session *session, struct error *err);

#endif
