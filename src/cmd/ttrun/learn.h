/* learn.h: ttrun --learn, which changes no file of the suite. */
#ifndef CMD_TTRUN_LEARN_H
#define CMD_TTRUN_LEARN_H

#include "cmd/ttrun/session.h"

/* Returns the exit status, or -1. */
int run_learn(struct session *session, struct error *err);

#endif
