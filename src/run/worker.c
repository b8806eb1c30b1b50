#include "run/worker.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "process/supervise.h"
#include "run/attempt.h"

enum { READ_SIZE = 64 * 1024 };

struct line_reader {
	FILE *stream;
	char *line;
	size_t capacity;
};

static int send_all(int socket, struct slice text)
{
	while (text.len > 0) {
		const ssize_t sent = send(socket, text.ptr, text.len, MSG_NOSIGNAL);

		if (sent < 0 && errno != EINTR)
			return -1;
		if (sent > 0)
			text = slice_skip(text, (size_t)sent);
	}
	return 0;
}

static struct slice next_line(struct line_reader *requests)
{
	const ssize_t len = getline(&requests->line, &requests->capacity, requests->stream);

	return (struct slice){ requests->line, len > 0 ? (size_t)len : 0 };
}

static bool read_members(struct results *out, struct line_reader *requests,
			 const struct collector *collector, const struct test_case *test,
			 struct arena *arena)
{
	for (size_t i = 0; test->needs && i < test->needs->members.len; i++) {
		struct result *member;
		struct error err;

		if (record_decode(&member, &collector->record, next_line(requests), arena, &err) <
		    0)
			return false;
		VEC_PUSH(arena, out, member);
	}
	return true;
}

static void serve(int socket, const struct collector *collector,
		  const struct worker_context *worker)
{
	struct line_reader requests = { must_have(fdopen(socket, "r")) };
	struct arena *arena = arena_new();
	struct buffer answer = { 0 };

	while (next_line(&requests).len > 0) {
		const struct test_case *test =
			collector->cases->items[strtoul(requests.line, NULL, 10)];
		struct results members = { 0 };

		if (!read_members(&members, &requests, collector, test, arena))
			break;
		answer.len = 0;
		record_encode(&answer, &collector->record, case_run(worker, test, members, arena));
		if (send_all(socket, buffer_slice(&answer)) < 0)
			break;
		arena_reset(arena);
	}
	buffer_release(&answer);
	arena_free(arena);
	free(requests.line);
	fclose(requests.stream);
}

/* Ctrl-C then reaches only the scheduler, and a test that opens /dev/tty fails rather than waits.
 * setsid() would do both, but would also take the tests out of reach of nice(1). */
static void leave_terminal(void)
{
	const int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC);

	setpgid(0, 0);
	if (terminal >= 0) {
		ioctl(terminal, TIOCNOTTY);
		close(terminal);
	}
}

static _Noreturn void work(int socket, const struct collector *collector)
{
	struct run_options options = *collector->options;
	struct echo echo = { 0 };
	struct spare spare = { 0 };
	const struct supervision settings = { (off_t)options.output_limit_mb << 20, echo_lines,
					      &echo };
	const struct worker_context worker = { &options, comparer_new(), &spare,
					       options.stream ? &echo : NULL };

	if (!options.context.program_root)
		options.context.program_root = options.context.root;
	leave_terminal();
	process_supervise(&settings);
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	serve(socket, collector, &worker);
	spare_remove(&spare);
	comparer_free(worker.comparer);
	/* The streams and exit handlers that came with the fork are the scheduler's. */
	_exit(0);
}

int worker_start(struct worker *out, const struct collector *collector, struct error *err)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
		return error_errno(err, NOWHERE, "cannot start a worker");
	fflush(NULL);
	const pid_t pid = fork();

	if (pid == 0) {
		close(ends[0]);
		work(ends[1], collector);
	}
	close(ends[1]);
	if (pid < 0) {
		close(ends[0]);
		return error_errno(err, NOWHERE, "cannot start a worker");
	}
	out->pid = pid;
	out->socket = ends[0];
	return 0;
}

void worker_send(struct worker *worker, const struct collector *collector, size_t index)
{
	const struct needs *needs = collector->cases->items[index]->needs;
	struct buffer request = { 0 };
	size_t member;

	buffer_printf(&request, "%zu\n", index);
	for (size_t i = 0; needs && i < needs->members.len; i++) {
		if (collector_find(collector, needs->members.items[i], &member))
			buffer_add(&request, collector_line(collector, member));
		else
			buffer_add_char(&request, '\n');
	}
	send_all(worker->socket, buffer_slice(&request));
	buffer_release(&request);
}

static bool has_answered(const struct worker *worker)
{
	return slice_ends_with(buffer_slice(&worker->answer), "\n");
}

/* An answer stays whole until the next begins, even if another case is sent meanwhile. */
int worker_receive(struct worker *worker)
{
	if (has_answered(worker))
		worker->answer.len = 0;
	const ssize_t got =
		read_some(worker->socket, buffer_reserve(&worker->answer, READ_SIZE), READ_SIZE);

	if (got <= 0)
		return -1;
	worker->answer.len += (size_t)got;
	return has_answered(worker);
}

struct outcome worker_stop(struct worker *worker)
{
	const struct process process = { .pid = worker->pid,
					 .command = &(struct command){ .timeout = 0 } };

	/* Later workers hold copies of this end, so closing it would not be enough. */
	shutdown(worker->socket, SHUT_RDWR);
	close(worker->socket);
	buffer_release(&worker->answer);
	*worker = (struct worker){ 0 };
	return process_wait(&process);
}
