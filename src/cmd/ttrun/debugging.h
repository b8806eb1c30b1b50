/* debugging.h: --program, --wrap, --debug and --shell. */
#ifndef CMD_TTRUN_DEBUGGING_H
#define CMD_TTRUN_DEBUGGING_H

#include "cmd/ttrun/session.h"

/* Check those options, and put what they ask for into the settings of the run. */
int debugging_settle(struct settings *settings, struct error *err);

/* --debug or --shell.  Returns the exit status, or -1. */
int run_interactively(struct session *session, struct error *err);

#endif
