#include "process/streams.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/write.h"

enum { MAX_INPUT_IN_MEMORY = 16 * 1024 * 1024 };

/* Gives a copy of what `file` holds, and closes it.  Unlike a pipe, a copy lets the program seek.
 */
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

static int open_output(const struct stream *stream, pipe_owner owner, struct error *err)
{
	if (stream->kind == STREAM_FILE && file_detach(stream->path) < 0)
		return error_errno(err, IN_FILE(stream->path), "cannot replace the link");
	const int file =
		stream->kind == STREAM_FILE ?
			open(stream->path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666) :
			fcntl(stream->fd, F_DUPFD_CLOEXEC, 0);

	if (file < 0)
		return error_errno(err, IN_FILE(stream->path), "cannot open");
	const int pipe = pipe_open(owner, file);

	return pipe < 0 ? error_errno(err, NOWHERE, "cannot make a pipe") : pipe;
}

/* Files are opened here and not in the child, so that an error can name the one at fault. */
static int open_stream(const struct stream *stream, int target, pipe_owner owner, struct error *err)
{
	if (stream->kind != STREAM_NULL)
		return target == STDIN_FILENO ? open_input(stream->path, err) :
						open_output(stream, owner, err);
	const int null =
		open("/dev/null", (target == STDIN_FILENO ? O_RDONLY : O_WRONLY) | O_CLOEXEC);

	return null < 0 ? error_errno(err, IN_FILE("/dev/null"), "cannot open") : null;
}

int streams_open(struct open_streams *out, const struct command *command, pipe_owner owner,
		 struct error *err)
{
	const struct stream *streams[] = { &command->input, &command->output, &command->errors };

	*out = (struct open_streams){ .sources = { -1, -1, -1 } };
	for (int i = 0; i < STREAM_COUNT; i++) {
		if (streams[i]->kind == STREAM_FD) {
			out->sources[i] = streams[i]->fd;
		} else if (streams[i]->kind == STREAM_STDOUT) {
			out->sources[i] = STDOUT_FILENO;
		} else if (streams[i]->kind != STREAM_INHERIT) {
			out->sources[i] = open_stream(streams[i], i, owner, err);
			if (out->sources[i] < 0)
				return -1;
			out->is_ours[i] = true;
		}
	}
	return 0;
}

void streams_close(const struct open_streams *streams)
{
	const int cause = errno;

	for (int i = 0; i < STREAM_COUNT; i++)
		if (streams->is_ours[i])
			close(streams->sources[i]);
	errno = cause;
}
