/* calibrate.h: --calibrate, which measures how far round-off moves each result. */
#ifndef CMD_TTRUN_CALIBRATE_H
#define CMD_TTRUN_CALIBRATE_H

#include "cmd/ttrun/session.h"

/* Returns the exit status, or -1. */
int run_calibrate(struct session *session, struct error *err);

#endif
