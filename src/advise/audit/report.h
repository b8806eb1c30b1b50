/* report.h: an audit in words. */
#ifndef ADVISE_AUDIT_REPORT_H
#define ADVISE_AUDIT_REPORT_H

#include "advise/audit/audit.h"
#include "base/color.h"

struct audit_style {
	const struct palette *palette;
	const char *root; /* paths are shown from here */
	bool lists_all; /* not only the first few of each kind */
};

/* Sorts the audit's tests.  Returns the number of faults: rules that are a regex by accident,
 * standards of no test, and tests of whose standards the rules leave nothing. */
size_t audit_write(FILE *out, struct audit *audit, const struct audit_style *style);

#endif
