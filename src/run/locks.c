#include "run/locks.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#include "process/supervise.h"

/* A blocking flock() would be restarted after Ctrl-C. */
static void wait_for_lock(int fd)
{
	static const struct timespec pause = { .tv_nsec = 20000000 };

	while (flock(fd, LOCK_EX | LOCK_NB) < 0 && errno == EWOULDBLOCK && stop_requests() == 0)
		nanosleep(&pause, NULL);
}

struct locks locks_take(const struct strings *paths, struct arena *arena)
{
	struct locks locks = { 0 };

	for (size_t i = 0; i < paths->len; i++) {
		const int fd = open(paths->items[i], O_RDONLY | O_CLOEXEC);

		if (fd < 0)
			continue;
		wait_for_lock(fd);
		VEC_PUSH(arena, &locks, fd);
	}
	return locks;
}

void locks_release(const struct locks *locks)
{
	for (size_t i = 0; i < locks->len; i++)
		close(locks->items[i]);
}
