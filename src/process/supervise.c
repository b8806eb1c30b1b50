#include "process/supervise.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/machine.h"

enum { NAP_MICROSECONDS = 2000 };

/* After this long, what SIGKILL has not ended is stuck in the kernel or is another user's. */
static const double kill_patience = 2;

static const int stop_signals[] = { SIGINT, SIGTERM, SIGHUP };
static const struct supervision *current;
static volatile sig_atomic_t requests;

struct kin {
	pid_t pid, parent;
};

struct family {
	VEC_OF(struct kin);
};

void adopt_orphans(void)
{
	prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void process_supervise(const struct supervision *settings)
{
	current = settings;
	adopt_orphans();
	catch_stop_signals();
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
		struct sigaction before;

		sigaction(stop_signals[i], &(struct sigaction){ .sa_handler = count_request },
			  &before);
		/* That is how nohup says to carry on. */
		if (stop_signals[i] == SIGHUP && before.sa_handler == SIG_IGN)
			sigaction(SIGHUP, &before, NULL);
	}
}

int stop_requests(void)
{
	return requests;
}

/* From "PID (NAME) STATE PARENT ...", where the name may hold anything. */
static pid_t parent_of(struct arena *arena, const char *pid)
{
	struct slice stat;
	struct error gone;

	if (file_read(&stat, arena_printf(arena, "/proc/%s/stat", pid), arena, &gone) < 0)
		return 0;
	const char *name_end = strrchr(stat.ptr, ')');

	return name_end && strlen(name_end) > 4 ? (pid_t)strtol(name_end + 4, NULL, 10) : 0;
}

static struct family list_processes(struct arena *arena)
{
	struct family all = { 0 };
	struct entries entries = { 0 };
	struct error ignored;

	if (folder_list(&entries, "/proc", arena, &ignored) < 0)
		return all;
	for (size_t i = 0; i < entries.len; i++) {
		const char *name = entries.items[i].name;

		if (isdigit((unsigned char)*name))
			VEC_PUSH(arena, &all,
				 (struct kin){ (pid_t)strtol(name, NULL, 10),
					       parent_of(arena, name) });
	}
	return all;
}

static size_t signal_below(struct family *all, pid_t ancestor, int number)
{
	size_t count = 0;

	for (size_t i = 0; i < all->len; i++) {
		struct kin *each = &all->items[i];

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
	struct family all = list_processes(arena);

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

void end_descendants(double patience)
{
	const double deadline = clock_seconds() + patience;

	while (has_children() && clock_seconds() < deadline + kill_patience) {
		if (clock_seconds() >= deadline)
			signal_descendants(SIGKILL, NULL, 0);
		usleep(NAP_MICROSECONDS);
	}
}
