/* findings.h: a result's findings as text, the same on a terminal and in a report. */
#ifndef REPORT_FINDINGS_H
#define REPORT_FINDINGS_H

#include "base/color.h"
#include "model/result.h"

const char *verdict_color(const struct palette *palette, enum verdict verdict);

struct findings_style {
	const char *indent;
	const struct palette *palette;
	const char *root; /* files below it are named from there */
	enum verdict least; /* better findings are left out, unless they carry advice */
};

/* Each finding's place, message, reason, detail and advice, then the commands; made harmless. */
void findings_write(FILE *out, const struct result *result, const struct findings_style *style);

#endif
