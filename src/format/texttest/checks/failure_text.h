/* failure_text.h: a failure in TextTest's words, for known bugs and batch reports. */
#ifndef FORMAT_TEXTTEST_CHECKS_FAILURE_TEXT_H
#define FORMAT_TEXTTEST_CHECKS_FAILURE_TEXT_H

#include "config/config.h"
#include "model/trial.h"

/* "TIMEOUT", or "STEM different", "STEM new" or "STEM missing" for the most severe result, with
 * "(+)" if there are more.  "" if there is no such failure. */
const char *failure_brief_text(const struct result *result, const struct config *config,
			       struct arena *arena);

/* For each result that failed, a heading and the start of its plain diff or of the file. */
int failure_free_text(struct slice *out, const struct trial *trial, struct error *err);

#endif
