/* echo.h: --stream: copy what a step writes to our standard output, line by line, as it comes. */
#ifndef RUN_ECHO_H
#define RUN_ECHO_H

#include "process/process.h"

struct echo {
	const char *id; /* starts each line */
	const struct command *command; /* NULL while no step runs */
	off_t copied[2]; /* of its output and of its errors */
};

/* Copy the whole lines that have come.  It suits `while_waiting` of process/supervise.h. */
void echo_lines(void *echo);

/* Copy all the rest, now that the step has ended. */
void echo_finish(struct echo *echo);

#endif
