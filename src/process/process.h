/* process.h: start a program, never through a shell, and wait for it or end it. */
#ifndef PROCESS_PROCESS_H
#define PROCESS_PROCESS_H

#include <sys/types.h>

#include "base/buffer.h"
#include "base/error.h"
#include "base/string_list.h"

/* Where a standard stream leads.  A zeroed one is /dev/null. */
struct stream {
	enum {
		STREAM_NULL,
		STREAM_INHERIT,
		/* The program never gets the file itself.  It reads a copy, or writes to a pipe. */
		STREAM_FILE,
		STREAM_FD,
		STREAM_PIPED_FD, /* output goes there through a pipe */
		STREAM_STDOUT,
	} kind;
	const char *path; /* an output file is created or emptied */
	int fd; /* stays the caller's */
};

#define STREAM_PATH(file) ((struct stream){ .kind = STREAM_FILE, .path = (file) })
#define STREAM_DESCRIPTOR(number) ((struct stream){ .kind = STREAM_FD, .fd = (number) })

struct command {
	struct strings argv; /* the first word is sought in the PATH of `env`, from `folder` */
	const struct strings *env; /* "NAME=value" each; NULL for our own */
	const char *folder; /* NULL for our own */
	struct stream input, output, errors; /* `errors` may be STREAM_STDOUT */
	double timeout; /* seconds; 0 for none */
	bool sh_fallback; /* give a script without "#!" to sh, as execvp() does */
	bool ignore_job_signals; /* start with SIGQUIT, SIGUSR1, SIGUSR2 and SIGXCPU ignored */
};

enum ending {
	ENDED_UNSTARTED,
	ENDED_BY_EXIT,
	ENDED_BY_SIGNAL,
	ENDED_BY_TIMEOUT,
	ENDED_BY_OUTPUT_LIMIT, /* its output passed the limit of process_supervise() */
	ENDED_BY_LOST_OUTPUT, /* its output could not be stored */
	ENDED_BY_INTERRUPT, /* we were told to stop */
};

struct outcome {
	enum ending how;
	int code; /* the exit status, the signal, or the errno of a failure to start or store */
	double seconds;
	long peak_kilobytes;
	bool is_output_open; /* a process that it left behind still holds one of its pipes */
};

struct process {
	pid_t pid;
	double started;
	unsigned long pipes; /* names its pipes */
	const struct command *command; /* borrowed until process_wait() */
};

/* The file that would be started, which is relative to the command's folder; or NULL. */
const char *process_find(struct arena *arena, const struct command *command);

/* Fails if the program cannot start. */
int process_start(struct process *out, const struct command *command, struct error *err);

/* Wait for the end.  At the timeout it gets SIGTERM, and SIGKILL five seconds later.
 * Processes that it leaves behind get two seconds more to close its pipes. */
struct outcome process_wait(const struct process *process);

/* Both steps.  Fails only if the program cannot start; `out` says so too. */
int process_run(struct outcome *out, const struct command *command, struct error *err);

/* The same, with standard output appended to `output`, and standard error to `errors` unless that
 * is NULL. */
int process_capture(struct outcome *out, const struct command *command, struct buffer *output,
		    struct buffer *errors, struct error *err);

static inline bool outcome_is_success(const struct outcome *outcome)
{
	return outcome->how == ENDED_BY_EXIT && outcome->code == 0;
}

/* The signal that the program died by, or that it reports as a shell does, with 128 more as its
 * exit status; otherwise 0. */
int outcome_signal(const struct outcome *outcome);

/* "exited with status 3", "crashed with SIGSEGV (Segmentation fault)" and so on. */
const char *outcome_text(struct arena *arena, const struct outcome *outcome);

/* Whether a shell exits so when it cannot execute or find a program. */
static inline bool is_status_of_no_start(int status)
{
	return status == 126 || status == 127;
}

#endif
