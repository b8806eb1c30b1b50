/* steps.h: run one step of a plan, and judge how it ended. */
#ifndef RUN_STEPS_H
#define RUN_STEPS_H

#include "model/trial.h"
#include "run/echo.h"

/* Run the next step.  If it goes badly, add a finding and return false.  `echo` may be NULL. */
bool step_run(struct trial *trial, struct echo *echo);

#endif
