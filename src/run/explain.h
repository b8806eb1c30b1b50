/* explain.h: put a trial's findings into the words that reports show. */
#ifndef RUN_EXPLAIN_H
#define RUN_EXPLAIN_H

#include "model/trial.h"

/* Give each finding its detail, and the result its summary and commands. */
void trial_explain(struct trial *trial);

/* In one line, why a trial that has been judged did not pass. */
const char *trial_summary(const struct trial *trial);

#endif
