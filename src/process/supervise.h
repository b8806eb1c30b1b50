/* supervise.h: make this process answerable for all that its programs start.
 *
 * Orphans then become its children, so nothing escapes by leaving a process group or a session. */
#ifndef PROCESS_SUPERVISE_H
#define PROCESS_SUPERVISE_H

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

struct supervision {
	off_t output_limit; /* the most bytes in a program's standard output or error; 0 for any */
	void (*while_waiting)(void *context); /* called many times a second; may be NULL */
	void *context;
};

/* From now on, each program gets a process group of its own, and a timeout, a flood or a stop
 * signal to us ends it with all of our other descendants.  `settings` is borrowed. */
void process_supervise(const struct supervision *settings);

/* Those settings, or NULL. */
const struct supervision *supervision(void);

/* Take SIGINT, SIGTERM and SIGHUP as requests to stop.  They interrupt a system call. */
void catch_stop_signals(void);

/* How many such requests have come. */
int stop_requests(void);

/* Adopt orphans, and no more. */
void adopt_orphans(void);

/* Signal every descendant, except the children in `spared` and their descendants.  Returns how many
 * there were. */
size_t signal_descendants(int number, const pid_t *spared, size_t spared_count);

/* Give our descendants `patience` seconds to end, kill the rest, and reap them all. */
void end_descendants(double patience);

#endif
