/* approve.h: --approve, which makes standards of what the run has just found. */
#ifndef CMD_TTRUN_APPROVE_H
#define CMD_TTRUN_APPROVE_H

#include "cmd/ttrun/session.h"

/* Approve the run, and take the failures that this mends out of the session's totals. */
int approve_session(struct session *session, struct error *err);

#endif
