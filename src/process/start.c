/* start.c: find a program and start it. */
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/machine.h"
#include "base/path.h"
#include "base/write.h"
#include "process/environment.h"
#include "process/process.h"
#include "process/relay.h"
#include "process/supervise.h"

enum { STREAM_COUNT = 3, MAX_INPUT_IN_MEMORY = 16 * 1024 * 1024 };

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

/* Gives a copy of what `file` holds, and closes it.  Unlike a pipe, a copy lets the program seek. */
static int copy_input(int file, const struct stat *about, const char *path, struct error *err)
{
	int copy = about->st_size <= MAX_INPUT_IN_MEMORY ? memfd_create("stdin", MFD_CLOEXEC) : -1;

	if (copy < 0)
		copy = file_scratch(err);
	if (copy >= 0 && (copy_all(file, copy) < 0 || lseek(copy, 0, SEEK_SET) < 0)) {
		error_errno(err, IN_FILE(path), "cannot copy it for the program to read");
		close(copy);
		copy = -1;
	}
	close(file);
	return copy;
}

/* By way of /dev/stdin, a program could write to the very file that it was given to read. */
static int open_input(const char *path, struct error *err)
{
	const int file = open(path, O_RDONLY | O_CLOEXEC);
	struct stat about;

	if (file < 0)
		return error_errno(err, IN_FILE(path), "cannot open");
	if (fstat(file, &about) == 0 && S_ISREG(about.st_mode))
		return copy_input(file, &about, path, err);
	return file;
}

static int open_output(const struct stream *stream, relay_owner owner, struct error *err)
{
	const int file =
		stream->kind == STREAM_FILE ?
			open(stream->path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666) :
			fcntl(stream->fd, F_DUPFD_CLOEXEC, 0);

	if (file < 0)
		return error_errno(err, IN_FILE(stream->path), "cannot open");
	const int pipe = relay_open(owner, file);

	return pipe < 0 ? error_errno(err, NOWHERE, "cannot make a pipe") : pipe;
}

/* Files are opened here and not in the child, so that an error can name the one at fault. */
static int open_stream(const struct stream *stream, int target, relay_owner owner,
		       struct error *err)
{
	if (stream->kind != STREAM_NULL)
		return target == STDIN_FILENO ? open_input(stream->path, err) :
						open_output(stream, owner, err);
	const int null = open("/dev/null", (target == STDIN_FILENO ? O_RDONLY : O_WRONLY) | O_CLOEXEC);

	return null < 0 ? error_errno(err, IN_FILE("/dev/null"), "cannot open") : null;
}

static int connect_stream(posix_spawn_file_actions_t *actions, const struct stream *stream,
			  int target, relay_owner owner, int *opened, struct error *err)
{
	int source = stream->kind == STREAM_FD ? stream->fd : STDOUT_FILENO;

	if (stream->kind == STREAM_INHERIT)
		return 0;
	if (stream->kind != STREAM_FD && stream->kind != STREAM_STDOUT) {
		source = *opened = open_stream(stream, target, owner, err);
		if (source < 0)
			return -1;
	}
	if (posix_spawn_file_actions_adddup2(actions, source, target) != 0)
		out_of_memory();
	return 0;
}

/* Whoever started us may have left SIGCHLD ignored, and then no child could be waited for. */
static void allow_waiting(void)
{
	static bool is_allowed;

	if (!is_allowed)
		signal(SIGCHLD, SIG_DFL);
	is_allowed = true;
}

static void set_attributes(posix_spawnattr_t *attributes)
{
	sigset_t signals;

	sigemptyset(&signals);
	posix_spawnattr_setsigmask(attributes, &signals);
	sigaddset(&signals, SIGPIPE);
	posix_spawnattr_setsigdefault(attributes, &signals);
	posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
						     (supervision() && !supervision()->shares_terminal ? POSIX_SPAWN_SETPGROUP : 0));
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

	*out = (struct process){ .started = clock_seconds(), .relays = relay_new_owner(), .command = command };
	allow_waiting();
	if (command->argv.len == 0) {
		errno = ENOENT;
		return error_set(err, NOWHERE, "the command is empty");
	}
	posix_spawn_file_actions_init(&actions);
	for (int i = 0; status == 0 && i < STREAM_COUNT; i++)
		status = connect_stream(&actions, streams[i], i, out->relays, &opened[i], err);
	if (status == 0)
		status = start_with(&out->pid, command, &actions, err);
	const int cause = errno;

	for (int i = 0; i < STREAM_COUNT; i++)
		if (opened[i] >= 0)
			close(opened[i]);
	posix_spawn_file_actions_destroy(&actions);
	/* Its pipes have no writer, so this ends them. */
	if (status < 0)
		relays_copy();
	errno = cause;
	return status;
}
