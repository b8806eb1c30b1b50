#include "process/supervise.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/machine.h"
#include "process/pipes.h"

/* Seconds between looks for children that have ended. */
static const double poll_seconds = 0.002;

/* After this long, what SIGKILL has not ended is stuck in the kernel or is another user's. */
static const double kill_seconds = 2;

static const int stop_signals[] = { SIGINT, SIGTERM, SIGHUP };
static struct sigaction former_actions[ARRAY_LEN(stop_signals)];
static const struct supervision *current;
static volatile sig_atomic_t requests;

struct listed_process {
	pid_t pid, parent;
	const char *name; /* NULL once it has ended, and only waits to be reaped */
};

struct process_list {
	VEC_OF(struct listed_process);
};

void adopt_orphans(void)
{
	prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void process_supervise(const struct supervision *settings)
{
	/* Any that came with a fork are the parent's. */
	pipes_close();
	current = settings;
	adopt_orphans();
	catch_stop_signals();
}

void process_end_supervision(void)
{
	current = NULL;
	pipes_close();
	prctl(PR_SET_CHILD_SUBREAPER, 0);
	for (size_t i = 0; i < ARRAY_LEN(stop_signals); i++)
		sigaction(stop_signals[i], &former_actions[i], NULL);
}

const struct supervision *supervision(void)
{
	return current;
}

static void count_request(int number)
{
	(void)number;
	requests++;
}

void catch_stop_signals(void)
{
	for (size_t i = 0; i < ARRAY_LEN(stop_signals); i++) {
		struct sigaction *before = &former_actions[i];

		sigaction(stop_signals[i], &(struct sigaction){ .sa_handler = count_request },
			  before);
		/* That is how nohup says to carry on. */
		if (stop_signals[i] == SIGHUP && before->sa_handler == SIG_IGN)
			sigaction(SIGHUP, before, NULL);
	}
}

void forget_stop_signals(void)
{
	for (size_t i = 0; i < ARRAY_LEN(stop_signals); i++)
		if (signal(stop_signals[i], SIG_DFL) == SIG_IGN)
			signal(stop_signals[i], SIG_IGN);
}

void allow_waiting(void)
{
	signal(SIGCHLD, SIG_DFL);
}

int stop_requests(void)
{
	return requests;
}

/* From "PID (NAME) STATE PARENT ...", where the name may hold anything. */
static struct listed_process read_process(struct arena *arena, const char *pid)
{
	struct listed_process process = { (pid_t)strtol(pid, NULL, 10) };
	struct slice stat;
	struct error gone;

	if (file_read(&stat, arena_printf(arena, "/proc/%s/stat", pid), arena, &gone) < 0)
		return process;
	const char *name_start = strchr(stat.ptr, '('), *name_end = strrchr(stat.ptr, ')');

	if (!name_start || !name_end || strlen(name_end) <= 4)
		return process;
	process.parent = (pid_t)strtol(name_end + 4, NULL, 10);
	if (name_end[2] != 'Z')
		process.name = arena_string(arena, slice_between(name_start + 1, name_end));
	return process;
}

static struct process_list list_processes(struct arena *arena)
{
	struct process_list all = { 0 };
	struct entries entries = { 0 };
	struct error ignored;

	if (folder_list(&entries, "/proc", arena, &ignored) < 0)
		return all;
	for (size_t i = 0; i < entries.len; i++) {
		const char *name = entries.items[i].name;

		if (isdigit((unsigned char)*name))
			VEC_PUSH(arena, &all, read_process(arena, name));
	}
	return all;
}

static size_t signal_below(struct process_list *all, pid_t ancestor, int number)
{
	size_t count = 0;

	for (size_t i = 0; i < all->len; i++) {
		struct listed_process *each = &all->items[i];

		if (each->parent != ancestor)
			continue;
		each->parent = 0;
		kill(each->pid, number);
		count += 1 + signal_below(all, each->pid, number);
	}
	return count;
}

size_t signal_descendants(int number, const pid_t *spared, size_t spared_count)
{
	struct arena *arena = arena_new();
	struct process_list all = list_processes(arena);

	for (size_t i = 0; i < all.len; i++)
		for (size_t j = 0; j < spared_count; j++)
			if (all.items[i].pid == spared[j])
				all.items[i].parent = 0;
	const size_t count = signal_below(&all, getpid(), number);

	arena_free(arena);
	return count;
}

/* Reap what has ended, and tell whether any child is left. */
static bool has_children(void)
{
	pid_t reaped;

	while ((reaped = waitpid(-1, NULL, WNOHANG)) > 0)
		continue;
	return reaped == 0;
}

/* The name of a child that is still running, or NULL. */
static const char *running_child(struct arena *arena)
{
	const struct process_list all = list_processes(arena);

	for (size_t i = 0; i < all.len; i++)
		if (all.items[i].parent == getpid() && all.items[i].name)
			return all.items[i].name;
	return NULL;
}

/* Returns whether any child is left. */
static bool wait_for_children(double seconds, bool kills)
{
	const double deadline = clock_seconds() + seconds;

	while (has_children()) {
		if (clock_seconds() >= deadline)
			return true;
		if (kills)
			signal_descendants(SIGKILL, NULL, 0);
		pipes_wait(-1, poll_seconds);
		pipes_copy();
	}
	return false;
}

void end_descendants(double grace)
{
	if (wait_for_children(grace, false))
		wait_for_children(kill_seconds, true);
}

struct leftovers end_leftovers(double grace, struct arena *arena)
{
	struct leftovers leftovers = { 0 };

	if (wait_for_children(grace, false)) {
		leftovers.killed = running_child(arena);
		leftovers.held_output = pipes_are_open(ANY_PIPE_OWNER);
		end_descendants(0);
	}
	pipes_close();
	leftovers.lost_output = pipes_take_loss() != 0;
	return leftovers;
}
