/* start.c: find a program and start it. */
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/machine.h"
#include "base/path.h"
#include "process/environment.h"
#include "process/process.h"
#include "process/supervise.h"

enum { STREAM_COUNT = 3 };

static const int job_signals[] = { SIGQUIT, SIGUSR1, SIGUSR2, SIGXCPU };

/* posix_spawnp() would search our own PATH, not the program's. */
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

/* Files are opened here and not in the child, so that an error can name the one at fault. */
static int connect_stream(posix_spawn_file_actions_t *actions, const struct stream *stream,
			  int target, int *opened, struct error *err)
{
	const int flags = target == STDIN_FILENO ? O_RDONLY : O_WRONLY | O_CREAT | O_TRUNC;
	const char *path = stream->kind == STREAM_FILE ? stream->path : "/dev/null";
	int source = stream->kind == STREAM_FD ? stream->fd : STDOUT_FILENO;

	if (stream->kind == STREAM_INHERIT)
		return 0;
	if (stream->kind == STREAM_FILE || stream->kind == STREAM_NULL) {
		source = *opened = open(path, flags | O_CLOEXEC, 0666);
		if (source < 0)
			return error_errno(err, IN_FILE(path), "cannot open");
	}
	if (posix_spawn_file_actions_adddup2(actions, source, target) != 0)
		out_of_memory();
	return 0;
}

static void set_attributes(posix_spawnattr_t *attributes)
{
	sigset_t signals;

	sigemptyset(&signals);
	posix_spawnattr_setsigmask(attributes, &signals);
	sigaddset(&signals, SIGPIPE);
	posix_spawnattr_setsigdefault(attributes, &signals);
	posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
						     (supervision() ? POSIX_SPAWN_SETPGROUP : 0));
}

/* Returns 0 or an errno. */
static int spawn(pid_t *pid, const struct command *command,
		 const posix_spawn_file_actions_t *actions, struct arena *arena)
{
	const char *program = process_find(arena, command);
	char *const *env = command->env ? with_null(arena, command->env) : environ;
	posix_spawnattr_t attributes;

	if (!program)
		return ENOENT;
	posix_spawnattr_init(&attributes);
	set_attributes(&attributes);
	int cause = posix_spawn(pid, program, actions, &attributes,
				with_null(arena, &command->argv), env);

	if (cause == ENOEXEC && command->sh_fallback) {
		struct strings words = { 0 };

		strings_add(arena, &words, "sh");
		strings_extend(arena, &words, &command->argv);
		words.items[1] = program;
		cause = posix_spawn(pid, "/bin/sh", actions, &attributes, with_null(arena, &words),
				    env);
	}
	posix_spawnattr_destroy(&attributes);
	return cause;
}

/* A child can only inherit an ignored signal, so we ignore them ourselves for the moment. */
static int spawn_ignoring(pid_t *pid, const struct command *command,
			  const posix_spawn_file_actions_t *actions, struct arena *arena)
{
	const size_t count = command->ignore_job_signals ? ARRAY_LEN(job_signals) : 0;
	struct sigaction before[ARRAY_LEN(job_signals)];

	for (size_t i = 0; i < count; i++)
		sigaction(job_signals[i], &(struct sigaction){ .sa_handler = SIG_IGN }, &before[i]);
	const int cause = spawn(pid, command, actions, arena);

	for (size_t i = 0; i < count; i++)
		sigaction(job_signals[i], &before[i], NULL);
	return cause;
}

static int start_with(pid_t *pid, const struct command *command,
		      posix_spawn_file_actions_t *actions, struct error *err)
{
	struct arena *arena = arena_new();

	if (command->folder && posix_spawn_file_actions_addchdir_np(actions, command->folder) != 0)
		out_of_memory();
	const int cause = spawn_ignoring(pid, command, actions, arena);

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
	const struct stream *streams[] = { &command->input, &command->output, &command->errors };
	int opened[STREAM_COUNT] = { -1, -1, -1 };
	posix_spawn_file_actions_t actions;
	int status = 0;

	*out = (struct process){ .started = clock_seconds(), .command = command };
	if (command->argv.len == 0) {
		errno = ENOENT;
		return error_set(err, NOWHERE, "the command is empty");
	}
	posix_spawn_file_actions_init(&actions);
	for (int i = 0; status == 0 && i < STREAM_COUNT; i++)
		status = connect_stream(&actions, streams[i], i, &opened[i], err);
	if (status == 0)
		status = start_with(&out->pid, command, &actions, err);
	const int cause = errno;

	for (int i = 0; i < STREAM_COUNT; i++)
		if (opened[i] >= 0)
			close(opened[i]);
	posix_spawn_file_actions_destroy(&actions);
	errno = cause;
	return status;
}
