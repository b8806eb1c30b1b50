/* start.c: find a program and start it. */
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/machine.h"
#include "base/path.h"
#include "process/environment.h"
#include "process/process.h"
#include "process/streams.h"
#include "process/supervise.h"

enum { STATUS_UNSTARTED = 127 };

static const int job_signals[] = { SIGQUIT, SIGUSR1, SIGUSR2, SIGXCPU };

/* All that the child needs.  It shares our memory until the program starts, so it may only make
 * system calls. */
struct launch {
	const struct command *command;
	const struct open_streams *streams;
	const char *program;
	char *const *argv, *const *env;
	volatile int cause; /* the errno that kept it from starting, or 0 */
};

/* execvp() would search our own PATH, not the program's. */
const char *process_find(struct arena *arena, const struct command *command)
{
	const char *name = command->argv.items[0];

	if (strchr(name, '/'))
		return name;
	const char *path = environment_get(command->env, slice_of("PATH"));
	struct slice rest = slice_of(path ? path : "/usr/local/bin:/usr/bin:/bin");

	for (bool more = true; more;) {
		struct slice folder;

		more = slice_cut(rest, ':', &folder, &rest);
		const char *there =
			path_join(arena, folder.len ? arena_string(arena, folder) : ".", name);
		const char *from_here =
			path_join(arena, command->folder ? command->folder : "", there);

		if (access(from_here, X_OK) == 0 && is_regular_file(from_here))
			return there;
	}
	return NULL;
}

static char *const *with_null(struct arena *arena, const struct strings *list)
{
	char **copy = ARENA_ARRAY(arena, char *, list->len + 1);

	return list->len ? memcpy(copy, list->items, list->len * sizeof(*copy)) : copy;
}

static void set_signals(const struct command *command)
{
	sigset_t none;

	forget_stop_signals();
	signal(SIGPIPE, SIG_DFL);
	for (size_t i = 0; command->ignore_job_signals && i < ARRAY_LEN(job_signals); i++)
		signal(job_signals[i], SIG_IGN);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
}

/* Returns only if it fails, with errno set. */
static void become_program(const struct launch *launch)
{
	const struct command *command = launch->command;

	if (supervision() && !supervision()->shares_terminal)
		setpgid(0, 0);
	for (int i = 0; i < STREAM_COUNT; i++) {
		const int source = launch->streams->sources[i];

		if (source >= 0 && (source == i ? fcntl(i, F_SETFD, 0) : dup2(source, i)) < 0)
			return;
	}
	if (command->folder && chdir(command->folder) < 0)
		return;
	set_signals(command);
	execve(launch->program, launch->argv, launch->env);
}

static _Noreturn void run_child(struct launch *launch)
{
	become_program(launch);
	launch->cause = errno;
	_exit(STATUS_UNSTARTED);
}

/* fork() would copy the page tables of a whole suite for each program, and posix_spawn() cannot
 * change the folder before glibc 2.29. */
static pid_t start_child(struct launch *launch)
{
	// NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
	const pid_t pid = vfork();

	if (pid == 0)
		run_child(launch);
	// NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
	return pid;
}

/* Returns 0 or an errno.  Signals are blocked, so that no handler of ours runs in the child. */
static int launch_program(pid_t *pid, struct launch *launch)
{
	sigset_t all, before;

	launch->cause = 0;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	*pid = start_child(launch);
	if (*pid < 0)
		launch->cause = errno;
	else if (launch->cause)
		waitpid(*pid, NULL, 0);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return launch->cause;
}

/* Returns 0 or an errno. */
static int spawn(pid_t *pid, const struct command *command, const struct open_streams *streams,
		 struct arena *arena)
{
	struct launch launch = { command, streams, process_find(arena, command),
				 with_null(arena, &command->argv),
				 command->env ? with_null(arena, command->env) : environ };
	const int cause = launch.program ? launch_program(pid, &launch) : ENOENT;
	struct strings words = { 0 };

	if (cause != ENOEXEC || !command->sh_fallback)
		return cause;
	strings_add(arena, &words, "sh");
	strings_extend(arena, &words, &command->argv);
	words.items[1] = launch.program;
	launch.program = "/bin/sh";
	launch.argv = with_null(arena, &words);
	return launch_program(pid, &launch);
}

static int start_with(pid_t *pid, const struct command *command, const struct open_streams *streams,
		      struct error *err)
{
	struct arena *arena = arena_new();
	const int cause = spawn(pid, command, streams, arena);

	arena_free(arena);
	if (cause == ENOEXEC)
		error_set(err, NOWHERE,
			  "cannot start '%s': it is no program, or a script that lacks its #! line",
			  command->argv.items[0]);
	else if (cause)
		error_format(err, NOWHERE, cause, "cannot start '%s'", command->argv.items[0]);
	errno = cause;
	return cause ? -1 : 0;
}

int process_start(struct process *out, const struct command *command, struct error *err)
{
	struct open_streams streams;

	*out = (struct process){ .started = clock_seconds(),
				 .pipes = pipe_new_owner(),
				 .command = command };
	if (command->argv.len == 0) {
		errno = ENOENT;
		return error_set(err, NOWHERE, "the command is empty");
	}
	allow_waiting();
	int status = streams_open(&streams, command, out->pipes, err);

	if (status == 0)
		status = start_with(&out->pid, command, &streams, err);
	streams_close(&streams);
	if (status < 0) {
		const int cause = errno;

		/* Its pipes have no writer, so this ends them. */
		pipes_copy();
		errno = cause;
	}
	return status;
}
