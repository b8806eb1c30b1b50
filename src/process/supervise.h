/* supervise.h: make this process answerable for all that its programs start.
 *
 * Orphans then become its children, so nothing escapes by leaving a process group or a session. */
#ifndef PROCESS_SUPERVISE_H
#define PROCESS_SUPERVISE_H

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

#include "base/arena.h"

struct supervision {
	off_t output_limit; /* the most bytes in a program's standard output or error; 0 for any */
	void (*while_waiting)(void *context); /* called many times a second; may be NULL */
	void *context;
	bool shares_terminal; /* programs stay in our process group, and so may read the terminal */
};

/* From now on, each program gets a process group of its own, and a timeout, too much output or a
 * stop signal to us ends it with all of our other descendants.  `settings` is borrowed. */
void process_supervise(const struct supervision *settings);

/* Undo that, so that a stop signal ends us again.  What is still running stays. */
void process_end_supervision(void);

/* Those settings, or NULL. */
const struct supervision *supervision(void);

/* Take SIGINT, SIGTERM and SIGHUP as requests to stop.  They interrupt a system call. */
void catch_stop_signals(void);

/* In a child that is about to start a program: drop our handler for them. */
void forget_stop_signals(void);

/* Whoever started us may have left SIGCHLD ignored, and then no child could be waited for. */
void allow_waiting(void);

/* How many such requests have come. */
int stop_requests(void);

/* Adopt orphans, and no more. */
void adopt_orphans(void);

/* Signal every descendant, except the children in `spared` and their descendants.  Returns how many
 * there were. */
size_t signal_descendants(int number, const pid_t *spared, size_t spared_count);

/* Give our descendants `grace` seconds to end, kill the rest, and reap them all. */
void end_descendants(double grace);

/* What became of the processes that programs left behind. */
struct leftovers {
	const char *killed; /* the name of one that had to be killed, or NULL */
	bool held_output; /* a pipe was still open then, so more might have come */
	bool lost_output; /* what they wrote was too much, or could not be stored */
};

/* The same once the last program has ended.  It also ends the pipes that are still open. */
struct leftovers end_leftovers(double grace, struct arena *arena);

#endif
