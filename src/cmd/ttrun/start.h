/* start.h: --init and --add. */
#ifndef CMD_TTRUN_START_H
#define CMD_TTRUN_START_H

#include "cmd/ttrun/session.h"

/* With --each: write the section, and choose its tests for the run that follows. */
int start_plain_suite(struct session *session, struct error *err);

/* Without: make a TextTest test, run it twice, and store its standards.  Returns 0 or -1. */
int start_texttest(struct session *session, struct error *err);

#endif
