/* steps.h: run one step of a plan, and judge how it ended. */
#ifndef RUN_STEPS_H
#define RUN_STEPS_H

#include "model/trial.h"
#include "run/echo.h"

/* Run the next step.  If the plan cannot go on, add a finding and return false.  `echo` may be
 * NULL. */
bool step_run(struct trial *trial, struct echo *echo);

/* Last of all: if a step crashed or could not start, let the trial fail, whatever its checks and
 * excuses have made of that. */
void steps_refuse_forgiveness(struct trial *trial);

/* For a trial that has failed: add the last lines of each program whose unexpected exit status was
 * left to the checks.  They often say why, and the rules may have dropped them. */
void steps_explain_exits(struct trial *trial);

#endif
