#include "base/stamp.h"

#include <math.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/hash.h"

static struct file_stamp stamp_without_content(const char *path)
{
	struct stat about;

	if (stat(path, &about) < 0 || !S_ISREG(about.st_mode))
		return (struct file_stamp){ 0 };
	return (struct file_stamp){ about.st_ino, about.st_size, about.st_mtim, about.st_ctim };
}

uint64_t content_hash(const char *path)
{
	struct arena *arena = arena_new();
	struct slice text;
	struct error unreadable;
	const bool is_read = file_view_regular(&text, path, arena, &unreadable) == 0;
	const uint64_t hash = is_read ? hash_bytes(text) : 0;

	arena_free(arena);
	return hash;
}

/* The clock that stamps files ticks every few milliseconds, and some file systems keep only whole
 * or even seconds.  A second write within one tick leaves the times as they are. */
static bool is_of_this_tick(struct timespec time)
{
	const double tick = time.tv_nsec ? 0.02 : 2;
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	return fabs((double)(now.tv_sec - time.tv_sec) +
		    (double)(now.tv_nsec - time.tv_nsec) / 1e9) <= tick;
}

struct file_stamp file_stamp(const char *path)
{
	struct file_stamp stamp = stamp_without_content(path);

	if (is_of_this_tick(stamp.changed))
		stamp.hash = content_hash(path);
	return stamp;
}

static bool is_same_time(struct timespec a, struct timespec b)
{
	return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

bool file_has_changed(const char *path, const struct file_stamp *before)
{
	const struct file_stamp now = stamp_without_content(path);

	return now.inode != before->inode || now.size != before->size ||
	       !is_same_time(now.modified, before->modified) ||
	       !is_same_time(now.changed, before->changed) ||
	       (before->hash && content_hash(path) != before->hash);
}
