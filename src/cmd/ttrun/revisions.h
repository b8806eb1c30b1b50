/* revisions.h: the modes that run an older tree too.  Each returns the exit status, or -1. */
#ifndef CMD_TTRUN_REVISIONS_H
#define CMD_TTRUN_REVISIONS_H

#include "cmd/ttrun/session.h"

/* --against: do the outputs of the two trees agree? */
int run_against(struct session *session, struct error *err);

/* --fails-on: do today's tests pass now, and fail on the old program? */
int run_fails_on(struct session *session, struct error *err);

#endif
