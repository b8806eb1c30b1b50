/* worker.h: a process that runs one case after another, for one job slot.
 *
 * It is forked once the suite is loaded, so a case is sent as its index, followed by the lines of
 * its members' results.  The answer is a line of the run record. */
#ifndef RUN_WORKER_H
#define RUN_WORKER_H

#include <sys/types.h>

#include "run/collector.h"

struct worker {
	pid_t pid; /* 0 while there is none */
	int socket;
	struct buffer answer;
};

int worker_start(struct worker *out, const struct collector *collector, struct error *err);

/* If the worker has died, that shows when its answer is read. */
void worker_send(struct worker *worker, const struct collector *collector, size_t index);

/* Read what has come.  Returns 1 once `answer` is whole, 0 if more is to come, -1
 * if it has died. */
int worker_receive(struct worker *worker);

/* Tell it that no more cases will come, and wait for it.  Returns how it ended. */
struct outcome worker_stop(struct worker *worker);

#endif
