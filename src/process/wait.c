/* wait.c: wait for a program, end it when it must be, and say how it ended. */
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/machine.h"
#include "process/pipes.h"
#include "process/process.h"
#include "process/supervise.h"

/* Seconds from SIGTERM to SIGKILL: a timeout can afford to wait, but a person will not. */
static const double timeout_grace = 5, interrupt_grace = 1;

/* Seconds for the processes that a program leaves behind to close its pipes. */
static const double pipe_seconds = 2;

/* Seconds between looks at the clock. */
static const double tick = 0.05;

/* Waking for each small write would cost more than the write, so output gathers in the pipes for
 * this long, unless it comes in bulk.  A small program has ended by then. */
static const struct timespec gathering = { .tv_nsec = 2000000 };
enum { BULK_BYTES = 16 * 1024 };

struct watch {
	const struct process *process;
	sigset_t child_signal; /* SIGCHLD, which is blocked */
	int child_events; /* a signalfd for it; -1 until one is needed */
	bool is_bulk;
};

static bool reap(const struct process *process, int flags, struct outcome *out)
{
	struct rusage usage = { 0 };
	int status = 0;
	pid_t reaped;

	do
		reaped = wait4(process->pid, &status, flags, &usage);
	while (reaped < 0 && errno == EINTR);
	if (reaped == 0)
		return false;
	*out = (struct outcome){ .how = ENDED_UNSTARTED, .code = errno };
	if (reaped > 0) {
		out->how = WIFEXITED(status) ? ENDED_BY_EXIT : ENDED_BY_SIGNAL;
		out->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
		out->peak_kilobytes = usage.ru_maxrss;
	}
	out->seconds = clock_seconds() - process->started;
	return true;
}

/* Sleep for a tick at most, and copy the output that has come.  Returns whether it has ended. */
static bool has_ended_soon(struct watch *watch, struct outcome *out)
{
	struct signalfd_siginfo event;

	if (!watch->is_bulk && sigtimedwait(&watch->child_signal, NULL, &gathering) > 0 &&
	    reap(watch->process, WNOHANG, out))
		return true;
	if (watch->child_events < 0)
		watch->child_events =
			signalfd(-1, &watch->child_signal, SFD_CLOEXEC | SFD_NONBLOCK);
	if (reap(watch->process, WNOHANG, out))
		return true;
	pipes_wait(watch->child_events, tick);
	watch->is_bulk = pipes_copy() >= BULK_BYTES;
	(void)!read(watch->child_events, &event, sizeof(event));
	return reap(watch->process, WNOHANG, out);
}

/* Why the program must be ended now, or ENDED_BY_EXIT if it may go on. */
static enum ending reason_to_end(const struct process *process)
{
	const struct command *command = process->command;

	if (stop_requests() > 0)
		return ENDED_BY_INTERRUPT;
	if (command->timeout > 0 && clock_seconds() - process->started >= command->timeout)
		return ENDED_BY_TIMEOUT;
	return pipes_loss() ? ENDED_BY_LOST_OUTPUT : ENDED_BY_EXIT;
}

static void signal_program(const struct process *process, int number)
{
	if (!supervision() || signal_descendants(number, NULL, 0) == 0)
		kill(process->pid, number);
}

static struct outcome end_program(struct watch *watch, enum ending reason)
{
	const struct process *process = watch->process;
	const double asked = clock_seconds();
	double grace = reason == ENDED_BY_LOST_OUTPUT ? 0 : timeout_grace;
	struct outcome outcome;

	signal_program(process, SIGTERM);
	while (!has_ended_soon(watch, &outcome)) {
		if (stop_requests() > 0)
			grace = MIN(grace, interrupt_grace);
		if (clock_seconds() - asked >= grace)
			signal_program(process, SIGKILL);
	}
	if (supervision())
		end_descendants(MIN(interrupt_grace, asked + grace - clock_seconds()));
	pipes_copy();
	outcome.how = reason;
	outcome.seconds = asked - process->started;
	return outcome;
}

static void report_waiting(void)
{
	if (supervision() && supervision()->while_waiting)
		supervision()->while_waiting(supervision()->context);
}

/* A pipe that outlasts this stays open, since a later step may need the server that holds it. */
static void finish_output(const struct process *process)
{
	const double deadline = clock_seconds() + pipe_seconds;

	pipes_copy();
	while (pipes_are_open(process->pipes) && !pipes_loss() && stop_requests() == 0 &&
	       clock_seconds() < deadline) {
		report_waiting();
		pipes_wait(-1, tick);
		pipes_copy();
	}
}

static struct outcome watch_to_the_end(struct watch *watch)
{
	struct outcome outcome;

	if (!reap(watch->process, WNOHANG, &outcome)) {
		while (!has_ended_soon(watch, &outcome)) {
			const enum ending reason = reason_to_end(watch->process);

			if (reason != ENDED_BY_EXIT)
				return end_program(watch, reason);
			report_waiting();
		}
	}
	finish_output(watch->process);
	outcome.is_output_open = pipes_are_open(watch->process->pipes);
	/* A batch system signals the program and us together. */
	if (stop_requests() > 0)
		outcome.how = ENDED_BY_INTERRUPT;
	else if (pipes_loss())
		outcome.how = ENDED_BY_LOST_OUTPUT;
	return outcome;
}

struct outcome process_wait(const struct process *process)
{
	struct watch watch = { process, .child_events = -1 };
	struct outcome outcome = { 0 };
	sigset_t before;

	if (!supervision() && process->command->timeout <= 0 && !pipes_are_open(process->pipes)) {
		reap(process, 0, &outcome);
		return outcome;
	}
	sigemptyset(&watch.child_signal);
	sigaddset(&watch.child_signal, SIGCHLD);
	sigprocmask(SIG_BLOCK, &watch.child_signal, &before);
	outcome = watch_to_the_end(&watch);
	sigprocmask(SIG_SETMASK, &before, NULL);
	if (watch.child_events >= 0)
		close(watch.child_events);
	const int loss = pipes_take_loss();

	if (outcome.how == ENDED_BY_LOST_OUTPUT && loss == LOSS_BEYOND_LIMIT)
		outcome.how = ENDED_BY_OUTPUT_LIMIT;
	else if (outcome.how == ENDED_BY_LOST_OUTPUT)
		outcome.code = loss;
	return outcome;
}

int process_run(struct outcome *out, const struct command *command, struct error *err)
{
	struct process process;

	if (process_start(&process, command, err) < 0) {
		*out = (struct outcome){ .how = ENDED_UNSTARTED, .code = errno };
		return -1;
	}
	*out = process_wait(&process);
	return 0;
}

static int open_capture(struct stream *stream, struct error *err)
{
	*stream = (struct stream){ .kind = STREAM_PIPED_FD,
				   .fd = memfd_create("ttkit", MFD_CLOEXEC) };
	return stream->fd < 0 ? error_errno(err, NOWHERE, "cannot capture a program's output") : 0;
}

static int close_capture(const struct stream *stream, struct buffer *into, int status,
			 struct error *err)
{
	if (status == 0 && (lseek(stream->fd, 0, SEEK_SET) < 0 || read_all(stream->fd, into) < 0))
		status = error_errno(err, NOWHERE, "cannot read a program's output");
	if (stream->fd >= 0)
		close(stream->fd);
	return status;
}

int process_capture(struct outcome *out, const struct command *command, struct buffer *output,
		    struct buffer *errors, struct error *err)
{
	struct command capturing = *command;

	*out = (struct outcome){ .how = ENDED_UNSTARTED };
	if (open_capture(&capturing.output, err) < 0)
		return -1;
	int status = errors ? open_capture(&capturing.errors, err) : 0;

	if (status == 0)
		status = process_run(out, &capturing, err);
	if (!supervision())
		pipes_close();
	if (errors)
		status = close_capture(&capturing.errors, errors, status, err);
	return close_capture(&capturing.output, output, status, err);
}
