#include "base/write.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/path.h"

enum { MOST_LINKS = 40 };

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

/* Unlike realpath(), this also follows a link to a file that is yet to be made. */
static const char *follow_links(struct arena *arena, const char *path)
{
	for (int hops = 0; hops < MOST_LINKS; hops++) {
		char target[PATH_MAX];
		const ssize_t len = readlink(path, target, sizeof(target));

		if (len < 0)
			return path;
		path = path_join(arena, path_folder(arena, path),
				 arena_string(arena, (struct slice){ target, (size_t)len }));
	}
	errno = ELOOP;
	return NULL;
}

static mode_t mode_for(const char *path)
{
	struct stat old;

	if (stat(path, &old) == 0)
		return old.st_mode & 07777;
	const mode_t mask = umask(0);

	umask(mask);
	return 0666 & ~mask;
}

static int replace_by_way_of(char *draft, const char *path, struct slice text)
{
	const int fd = mkostemp(draft, O_CLOEXEC);

	if (fd < 0)
		return -1;
	const bool is_whole =
		fchmod(fd, mode_for(path)) == 0 && write_all(fd, text) == 0 && fdatasync(fd) == 0;

	if (close_after(fd, is_whole) == 0 && rename(draft, path) == 0)
		return 0;
	const int cause = errno;

	unlink(draft);
	errno = cause;
	return -1;
}

int file_replace(const char *path, struct slice text, struct error *err)
{
	struct arena *arena = arena_new();
	const char *target = follow_links(arena, path);
	int status = 0;

	if (!target ||
	    replace_by_way_of(arena_printf(arena, "%s/.ttkit-XXXXXX", path_folder(arena, target)),
			      target, text) < 0)
		status = error_errno(err, IN_FILE(path), "cannot write");
	arena_free(arena);
	return status;
}

FILE *stream_open(const char *path, struct error *err)
{
	FILE *stream = strcmp(path, "-") == 0 ? stdout : fopen(path, "we");

	if (!stream)
		error_errno(err, IN_FILE(path), "cannot write");
	return stream;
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
