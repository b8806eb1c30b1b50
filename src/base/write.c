#include "base/write.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"

enum { MAX_LINKS = 40 };

enum replacing { REPLACE_SYNCED, REPLACE_UNSYNCED, CREATE_ONLY };

int write_all(int fd, struct slice text)
{
	while (text.len > 0) {
		const ssize_t written = write(fd, text.ptr, text.len);

		if (written < 0 && errno != EINTR)
			return -1;
		if (written > 0)
			text = slice_skip(text, (size_t)written);
	}
	return 0;
}

int copy_all(int from, int to)
{
	enum { STEP = 1 << 30 };
	ssize_t copied;

	do
		copied = sendfile(to, from, NULL, STEP);
	while (copied > 0 || (copied < 0 && errno == EINTR));
	return (int)copied;
}

/* Close `fd`, keeping the errno of an earlier failure. */
static int close_after(int fd, bool succeeded)
{
	const int cause = errno;

	if (close(fd) < 0 && succeeded)
		return -1;
	errno = cause;
	return succeeded ? 0 : -1;
}

int file_write(const char *path, struct slice text, struct error *err)
{
	const int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);

	if (fd < 0 || close_after(fd, write_all(fd, text) == 0) < 0)
		return error_errno(err, IN_FILE(path), "cannot write");
	return 0;
}

int file_detach(const char *path)
{
	struct stat name, target;

	if (lstat(path, &name) < 0 || (!S_ISLNK(name.st_mode) && name.st_nlink < 2) ||
	    (stat(path, &target) == 0 && !S_ISREG(target.st_mode)))
		return 0;
	return unlink(path) < 0 && errno != ENOENT ? -1 : 0;
}

/* Unlike realpath(), this also follows a link to a file that is yet to be made. */
static const char *follow_links(struct arena *arena, const char *path)
{
	for (int hops = 0; hops < MAX_LINKS; hops++) {
		const char *target = link_text(arena, path);

		if (!target)
			return path;
		path = path_join(arena, path_folder(arena, path), target);
	}
	errno = ELOOP;
	return NULL;
}

/* Not mkstemp(), whose mode would ignore the umask and the folder's default ACL. */
static int open_draft(const char **draft, const char *path, mode_t mode, struct arena *arena)
{
	uint32_t number;

	if (getrandom(&number, sizeof(number), 0) < 0)
		return -1;
	*draft = arena_printf(arena, "%s/.ttkit-%08" PRIx32, path_folder(arena, path), number);
	return open(*draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

static bool copy_owner_and_mode(int fd, const struct stat *old)
{
	/* Only root can give a file away, and then it should. */
	(void)!fchown(fd, old->st_uid, old->st_gid);
	return fchmod(fd, old->st_mode & 07777) == 0;
}

/* Not every file system can refuse to replace. */
static int rename_draft(const char *draft, const char *path, unsigned flags)
{
	if (flags && renameat2(AT_FDCWD, draft, AT_FDCWD, path, flags) == 0)
		return 0;
	if (flags && (errno == EEXIST || file_exists(path))) {
		errno = EEXIST;
		return -1;
	}
	return rename(draft, path);
}

/* `old` is NULL if there is no such file yet. */
static int replace(const char *path, const struct stat *old, struct slice text, enum replacing how,
		   struct arena *arena)
{
	const char *draft = NULL;
	const int fd = open_draft(&draft, path, old ? 0600 : 0666, arena);

	if (fd < 0)
		return -1;
	const bool is_whole = (!old || copy_owner_and_mode(fd, old)) && write_all(fd, text) == 0 &&
			      (how == REPLACE_UNSYNCED || fdatasync(fd) == 0);

	if (close_after(fd, is_whole) == 0 &&
	    rename_draft(draft, path, how == CREATE_ONLY ? RENAME_NOREPLACE : 0) == 0)
		return 0;
	const int cause = errno;

	unlink(draft);
	errno = cause;
	return -1;
}

static const int stop_signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ };

sigset_t hold_stop_signals(void)
{
	sigset_t held, before;

	sigemptyset(&held);
	for (size_t i = 0; i < ARRAY_LEN(stop_signals); i++)
		sigaddset(&held, stop_signals[i]);
	pthread_sigmask(SIG_BLOCK, &held, &before);
	return before;
}

bool is_stop_signal_pending(void)
{
	struct sigaction action;
	sigset_t pending;

	sigpending(&pending);
	for (size_t i = 0; i < ARRAY_LEN(stop_signals); i++)
		if (sigismember(&pending, stop_signals[i]) == 1 &&
		    sigaction(stop_signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
			return true;
	return false;
}

static int refuse_changed(const char *path, struct error *err)
{
	return error_set(err, IN_FILE(path),
			 "not written: another program has just changed it; try again");
}

static int replace_file(const char *path, struct slice text, enum replacing how, struct error *err)
{
	struct stat old;
	const bool exists = stat(path, &old) == 0;

	if (exists && !S_ISREG(old.st_mode))
		return error_set(err, IN_FILE(path), "cannot write: it is not a regular file");
	struct arena *arena = arena_new();
	const char *target = follow_links(arena, path);
	/* A signal that would end us waits until the draft is renamed or removed. */
	const sigset_t before = hold_stop_signals();
	int status = 0;

	if (!target || replace(target, exists ? &old : NULL, text, how, arena) < 0)
		status = errno == EEXIST ? refuse_changed(path, err) :
					   error_errno(err, IN_FILE(path), "cannot write");
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	arena_free(arena);
	return status;
}

int file_replace(const char *path, struct slice text, struct error *err)
{
	return replace_file(path, text, REPLACE_SYNCED, err);
}

int file_replace_unsynced(const char *path, struct slice text, struct error *err)
{
	return replace_file(path, text, REPLACE_UNSYNCED, err);
}

struct file_version file_version_of(struct slice text)
{
	return (struct file_version){ text.ptr != NULL, text.ptr ? hash_bytes(text) : 0 };
}

/* Lock the file open as `fd`, and tell whether `path` still names it and it has that content.  A
 * file system without locks leaves only a short time for a race. */
static bool lock_if_unchanged(int fd, const char *path, uint64_t hash)
{
	struct arena *arena = arena_new();
	struct stat opened, named;
	struct error unread;
	struct slice text;

	flock(fd, LOCK_EX);
	const bool is_unchanged = fstat(fd, &opened) == 0 && stat(path, &named) == 0 &&
				  opened.st_ino == named.st_ino &&
				  file_view_fd(&text, fd, path, arena, &unread) == 0 &&
				  hash_bytes(text) == hash;

	arena_free(arena);
	return is_unchanged;
}

int file_update(const char *path, struct file_version expected, struct slice text,
		struct error *err)
{
	if (!expected.exists)
		return text.ptr ? replace_file(path, text, CREATE_ONLY, err) : 0;
	const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	int status;

	if (fd < 0)
		return errno == ENOENT ? refuse_changed(path, err) :
					 error_errno(err, IN_FILE(path), "cannot read");
	if (!lock_if_unchanged(fd, path, expected.hash))
		status = refuse_changed(path, err);
	else if (text.ptr)
		status = file_replace(path, text, err);
	else
		status = unlink(path) < 0 ? error_errno(err, IN_FILE(path), "cannot delete") : 0;
	close(fd);
	return status;
}

int stream_close(FILE *stream, const char *path, struct error *err)
{
	const bool failed_earlier = ferror(stream);
	const char *name = stream == stdout ? "standard output" : path;

	if ((stream == stdout ? fflush(stream) : fclose(stream)) != 0 || failed_earlier)
		return error_errno(err, IN_FILE(name), "cannot write");
	return 0;
}

FILE *memory_stream_open(struct memory_stream *stream)
{
	stream->file = must_have(open_memstream(&stream->data, &stream->len));
	return stream->file;
}

struct slice memory_stream_finish(struct memory_stream *stream, struct arena *arena)
{
	const bool failed = ferror(stream->file);

	if (fclose(stream->file) != 0 || failed)
		out_of_memory();
	arena_defer(arena, free, stream->data);
	return (struct slice){ stream->data, stream->len };
}
