/* wait.c: wait for a program, end it when it must be, and say how it ended. */
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/machine.h"
#include "process/process.h"
#include "process/supervise.h"

/* Seconds from SIGTERM to SIGKILL: a timeout can afford to wait, but a person will not. */
static const double timeout_grace = 5, interrupt_grace = 1;
static const struct timespec tick = { .tv_nsec = 50000000 };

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

static bool is_flooded(const struct stream *stream, off_t limit)
{
	struct stat about;

	if (stream->kind == STREAM_FILE)
		return stat(stream->path, &about) == 0 && about.st_size > limit;
	return stream->kind == STREAM_FD && fstat(stream->fd, &about) == 0 && about.st_size > limit;
}

/* Why the program must be ended now, or ENDED_BY_EXIT if it may go on. */
static enum ending reason_to_end(const struct process *process)
{
	const struct command *command = process->command;
	const off_t limit = supervision() ? supervision()->output_limit : 0;

	if (stop_requests() > 0)
		return ENDED_BY_INTERRUPT;
	if (command->timeout > 0 && clock_seconds() - process->started >= command->timeout)
		return ENDED_BY_TIMEOUT;
	if (limit && (is_flooded(&command->output, limit) || is_flooded(&command->errors, limit)))
		return ENDED_BY_FLOOD;
	return ENDED_BY_EXIT;
}

static void signal_program(const struct process *process, int number)
{
	if (!supervision() || signal_descendants(number, NULL, 0) == 0)
		kill(process->pid, number);
}

static struct outcome end_program(const struct process *process, enum ending reason,
				  const sigset_t *child_signal)
{
	const double asked = clock_seconds();
	double grace = reason == ENDED_BY_FLOOD ? 0 : timeout_grace;
	struct outcome outcome;

	signal_program(process, SIGTERM);
	while (!reap(process, WNOHANG, &outcome)) {
		if (stop_requests() > 0)
			grace = MIN(grace, interrupt_grace);
		if (clock_seconds() - asked >= grace)
			signal_program(process, SIGKILL);
		sigtimedwait(child_signal, NULL, &tick);
	}
	if (supervision())
		end_descendants(MIN(interrupt_grace, asked + grace - clock_seconds()));
	outcome.how = reason;
	outcome.seconds = asked - process->started;
	return outcome;
}

static struct outcome watch(const struct process *process, const sigset_t *child_signal)
{
	struct outcome outcome;

	while (!reap(process, WNOHANG, &outcome)) {
		if (sigtimedwait(child_signal, NULL, &tick) > 0 && reap(process, WNOHANG, &outcome))
			break;
		const enum ending reason = reason_to_end(process);

		if (reason != ENDED_BY_EXIT)
			return end_program(process, reason, child_signal);
		if (supervision() && supervision()->while_waiting)
			supervision()->while_waiting(supervision()->context);
	}
	/* A batch system signals the program and us together. */
	if (stop_requests() > 0)
		outcome.how = ENDED_BY_INTERRUPT;
	return outcome;
}

struct outcome process_wait(const struct process *process)
{
	struct outcome outcome = { 0 };
	sigset_t child_signal;
	sigset_t before;

	if (!supervision() && process->command->timeout <= 0) {
		reap(process, 0, &outcome);
		return outcome;
	}
	sigemptyset(&child_signal);
	sigaddset(&child_signal, SIGCHLD);
	sigprocmask(SIG_BLOCK, &child_signal, &before);
	outcome = watch(process, &child_signal);
	sigprocmask(SIG_SETMASK, &before, NULL);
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

/* A file, since a pipe would keep us waiting for any child that the program leaves behind. */
static int open_capture(struct stream *stream, struct error *err)
{
	*stream = STREAM_DESCRIPTOR(memfd_create("ttkit", MFD_CLOEXEC));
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
	if (errors)
		status = close_capture(&capturing.errors, errors, status, err);
	return close_capture(&capturing.output, output, status, err);
}
