#include "process/pipes.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/vec.h"
#include "base/write.h"
#include "process/supervise.h"

/* A pipe starts at the smaller size, and is enlarged once a program has filled it. */
enum { USUAL_PIPE_SIZE = 64 * 1024, LARGE_PIPE_SIZE = 256 * 1024 };

/* So that a program that never stops writing cannot keep us from its timeout. */
enum { MAX_BYTES_AT_ONCE = 4 * 1024 * 1024 };

struct output_pipe {
	pipe_owner owner;
	int fd, file;
	off_t copied;
	bool is_enlarged;
};

static struct {
	VEC_OF(struct output_pipe);
} pipes;

static int loss;

pipe_owner pipe_new_owner(void)
{
	static pipe_owner last;

	return ++last;
}

int pipe_open(pipe_owner owner, int file)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC) < 0) {
		const int cause = errno;

		close(file);
		errno = cause;
		return -1;
	}
	fcntl(ends[0], F_SETFL, O_NONBLOCK);
	VEC_PUSH(NULL, &pipes, (struct output_pipe){ owner, ends[0], file });
	return ends[1];
}

static void note_loss(int cause)
{
	if (!loss)
		loss = cause;
}

static void store(struct output_pipe *out, struct slice text)
{
	const off_t limit = supervision() ? supervision()->output_limit : 0;

	out->copied += (off_t)text.len;
	if (limit && out->copied > limit)
		note_loss(LOSS_BEYOND_LIMIT);
	else if (write_all(out->file, text) < 0)
		note_loss(errno);
}

/* Adds to `*total`, and returns whether the pipe is still open. */
static bool copy(struct output_pipe *out, size_t *total)
{
	static char block[LARGE_PIPE_SIZE];

	for (size_t done = 0; done < MAX_BYTES_AT_ONCE;) {
		const ssize_t got = read(out->fd, block, sizeof(block));

		if (got <= 0)
			return got < 0 && (errno == EAGAIN || errno == EINTR);
		if (got >= USUAL_PIPE_SIZE / 2 && !out->is_enlarged) {
			fcntl(out->fd, F_SETPIPE_SZ, LARGE_PIPE_SIZE);
			out->is_enlarged = true;
		}
		store(out, (struct slice){ block, (size_t)got });
		done += (size_t)got;
		*total += (size_t)got;
	}
	return true;
}

static void end(const struct output_pipe *out)
{
	close(out->fd);
	if (close(out->file) < 0)
		note_loss(errno);
}

size_t pipes_copy(void)
{
	size_t total = 0, kept = 0;

	for (size_t i = 0; i < pipes.len; i++) {
		if (copy(&pipes.items[i], &total))
			pipes.items[kept++] = pipes.items[i];
		else
			end(&pipes.items[i]);
	}
	pipes.len = kept;
	return total;
}

void pipes_wait(int other, double seconds)
{
	struct pollfd *polls = must_have(calloc(pipes.len + 1, sizeof(*polls)));

	polls[0] = (struct pollfd){ other, POLLIN };
	for (size_t i = 0; i < pipes.len; i++)
		polls[i + 1] = (struct pollfd){ pipes.items[i].fd, POLLIN };
	poll(polls, pipes.len + 1, (int)(seconds * 1e3));
	free(polls);
}

bool pipes_are_open(pipe_owner owner)
{
	for (size_t i = 0; i < pipes.len; i++)
		if (owner == ANY_PIPE_OWNER || pipes.items[i].owner == owner)
			return true;
	return false;
}

int pipes_loss(void)
{
	return loss;
}

int pipes_take_loss(void)
{
	const int taken = loss;

	loss = 0;
	return taken;
}

void pipes_close(void)
{
	pipes_copy();
	while (pipes.len > 0)
		end(&pipes.items[--pipes.len]);
}
