/* audit.h: ttrun --audit, which runs no program. */
#ifndef CMD_TTRUN_AUDIT_H
#define CMD_TTRUN_AUDIT_H

#include "cmd/ttrun/session.h"

/* Returns the exit status, or -1. */
int run_audit(struct session *session, struct error *err);

#endif
