/* recheck.h: --recheck, which judges the latest results again and runs nothing. */
#ifndef CMD_TTRUN_RECHECK_H
#define CMD_TTRUN_RECHECK_H

#include "cmd/ttrun/session.h"

/* Returns the exit status, or -1. */
int run_recheck(struct session *session, struct error *err);

#endif
