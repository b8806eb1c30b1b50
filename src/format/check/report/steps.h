/* steps.h: what the writers of this folder share. */
#ifndef FORMAT_CHECK_REPORT_STEPS_H
#define FORMAT_CHECK_REPORT_STEPS_H

#include "base/color.h"
#include "model/result.h"

/* A forgiven command shows as failed, although its file passes. */
enum verdict tfel_step_verdict(const struct finding *step);

/* Write `text` padded or cut to the report's width, and the verdict in brackets. */
void tfel_write_verdict_line(FILE *out, const char *text, enum verdict verdict,
			     const struct palette *palette);

void tfel_write_checklog(FILE *out, const char *stem, const struct result *result,
			 struct arena *arena);
void tfel_write_junit(FILE *out, const char *stem, const struct result *result,
		      struct arena *arena);

/* Why a file has no steps, or more trouble than they show; or NULL. */
const char *tfel_cause_outside_steps(const struct result *result);

bool tfel_is_command(const struct finding *finding);
bool tfel_is_step(const struct finding *finding);

#endif
