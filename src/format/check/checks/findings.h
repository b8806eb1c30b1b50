/* findings.h: the shape of a .check file's findings, for those who report them.
 *
 * A step's finding is named "Exec-N" or "Compare-N".  Its message says what the step is, and its
 * detail what came of it, with the cause of a failure on the first line. */
#ifndef FORMAT_CHECK_CHECKS_FINDINGS_H
#define FORMAT_CHECK_CHECKS_FINDINGS_H

#include "model/trial.h"

/* Add a passing finding that is no step. */
void trial_warn(struct trial *trial, struct location at, const char *format, ...) PRINTF_LIKE(3, 4);
bool finding_is_warning(const struct finding *finding);

/* Make a failed command pass, in a way that can still be told. */
void finding_forgive(struct finding *finding);
bool finding_is_forgiven(const struct finding *finding);

/* Sum the result up by its first failure, or else by its first warning. */
extern const struct check_type summary_check;

#endif
