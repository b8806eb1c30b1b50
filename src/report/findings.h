/* findings.h: a result's findings as text, the same on a terminal and in a report. */
#ifndef REPORT_FINDINGS_H
#define REPORT_FINDINGS_H

#include "base/color.h"
#include "report/failures.h"

const char *verdict_color(const struct palette *palette, enum verdict verdict);

struct findings_style {
	const char *indent;
	const struct palette *palette;
	const char *root; /* files below it are named from there */
	enum verdict least; /* better findings are left out, unless they carry advice */
	const struct failure_groups *shown; /* or NULL: changes that are only referred to */
};

/* Each finding's place, message, reason, detail and advice, then the commands; made harmless. */
void findings_write(FILE *out, const struct result *result, const struct findings_style *style);

/* Whether all that failed in it has been shown for earlier tests. */
bool findings_are_all_shown(const struct result *result, const struct failure_groups *shown);

#endif
