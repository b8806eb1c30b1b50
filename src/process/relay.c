#include "process/relay.h"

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

struct relay {
	relay_owner owner;
	int pipe, file;
	off_t copied;
	bool is_enlarged;
};

static struct {
	VEC_OF(struct relay);
} relays;

static int loss;

relay_owner relay_new_owner(void)
{
	static relay_owner last;

	return ++last;
}

int relay_open(relay_owner owner, int file)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC) < 0) {
		const int cause = errno;

		close(file);
		errno = cause;
		return -1;
	}
	fcntl(ends[0], F_SETFL, O_NONBLOCK);
	VEC_PUSH(NULL, &relays, (struct relay){ owner, ends[0], file });
	return ends[1];
}

static void note_loss(int cause)
{
	if (!loss)
		loss = cause;
}

static void store(struct relay *relay, struct slice text)
{
	const off_t limit = supervision() ? supervision()->output_limit : 0;

	relay->copied += (off_t)text.len;
	if (limit && relay->copied > limit)
		note_loss(RELAY_FLOODED);
	else if (write_all(relay->file, text) < 0)
		note_loss(errno);
}

/* Adds to `*total`, and returns whether the pipe is still open. */
static bool copy(struct relay *relay, size_t *total)
{
	static char block[LARGE_PIPE_SIZE];

	for (size_t done = 0; done < MAX_BYTES_AT_ONCE;) {
		const ssize_t got = read(relay->pipe, block, sizeof(block));

		if (got <= 0)
			return got < 0 && (errno == EAGAIN || errno == EINTR);
		if (got >= USUAL_PIPE_SIZE / 2 && !relay->is_enlarged) {
			fcntl(relay->pipe, F_SETPIPE_SZ, LARGE_PIPE_SIZE);
			relay->is_enlarged = true;
		}
		store(relay, (struct slice){ block, (size_t)got });
		done += (size_t)got;
		*total += (size_t)got;
	}
	return true;
}

static void end(const struct relay *relay)
{
	close(relay->pipe);
	if (close(relay->file) < 0)
		note_loss(errno);
}

size_t relays_copy(void)
{
	size_t total = 0, kept = 0;

	for (size_t i = 0; i < relays.len; i++) {
		if (copy(&relays.items[i], &total))
			relays.items[kept++] = relays.items[i];
		else
			end(&relays.items[i]);
	}
	relays.len = kept;
	return total;
}

void relays_wait(int other, double seconds)
{
	struct pollfd *polls = must_have(calloc(relays.len + 1, sizeof(*polls)));

	polls[0] = (struct pollfd){ other, POLLIN };
	for (size_t i = 0; i < relays.len; i++)
		polls[i + 1] = (struct pollfd){ relays.items[i].pipe, POLLIN };
	poll(polls, relays.len + 1, (int)(seconds * 1e3));
	free(polls);
}

bool relays_are_open(relay_owner owner)
{
	for (size_t i = 0; i < relays.len; i++)
		if (owner == RELAY_ANY_OWNER || relays.items[i].owner == owner)
			return true;
	return false;
}

int relays_loss(void)
{
	return loss;
}

int relays_take_loss(void)
{
	const int taken = loss;

	loss = 0;
	return taken;
}

void relays_close(void)
{
	relays_copy();
	while (relays.len > 0)
		end(&relays.items[--relays.len]);
}
