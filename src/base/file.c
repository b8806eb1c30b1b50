#include "base/file.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/line_ends.h"
#include "base/utf8.h"
#include "base/write.h"

/* Below this size, copying costs less than mapping. */
enum { WORTH_MAPPING = 256 * 1024, READ_SIZE = 16 * 1024 };

struct mapping {
	void *start;
	size_t len;
};

bool file_exists(const char *path)
{
	return access(path, F_OK) == 0;
}

bool is_regular_file(const char *path)
{
	struct stat about;

	return stat(path, &about) == 0 && S_ISREG(about.st_mode);
}

bool is_folder(const char *path)
{
	struct stat about;

	return stat(path, &about) == 0 && S_ISDIR(about.st_mode);
}

bool paths_meet(const char *a, const char *b)
{
	struct stat first, second;

	return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
	       first.st_ino == second.st_ino;
}

bool is_link(const char *path)
{
	struct stat about;

	return lstat(path, &about) == 0 && S_ISLNK(about.st_mode);
}

const char *link_text(struct arena *arena, const char *path)
{
	char text[PATH_MAX];
	const ssize_t len = readlink(path, text, sizeof(text));

	return len < 0 ? NULL : arena_string(arena, (struct slice){ text, (size_t)len });
}

ssize_t read_some(int fd, void *into, size_t size)
{
	ssize_t got;

	do
		got = read(fd, into, size);
	while (got < 0 && errno == EINTR);
	return got;
}

/* Append until there are `enough` bytes.  Returns 1 then, 0 at the end of the file, or -1. */
static int read_until(int fd, struct buffer *into, size_t enough)
{
	while (into->len < enough) {
		char *room = buffer_reserve(into, READ_SIZE);
		const ssize_t got = read_some(fd, room, into->capacity - into->len - 1);

		if (got <= 0)
			return (int)got;
		into->len += (size_t)got;
	}
	return 1;
}

int read_all(int fd, struct buffer *into)
{
	return read_until(fd, into, SSIZE_MAX);
}

/* Such as /dev/zero.  Asked once `fd` has given much, so /dev/null is not one. */
static bool is_endless_device(int fd)
{
	struct stat about;

	return fstat(fd, &about) == 0 && S_ISCHR(about.st_mode) && !isatty(fd);
}

static int refuse_device(const char *name, struct error *err)
{
	return error_set(err, IN_FILE(name), "is a device that may never end, not a file");
}

static int read_file(struct buffer *into, const char *path, struct error *err)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	int status = fd < 0 ? -1 : read_until(fd, into, WORTH_MAPPING);

	if (status > 0 && is_endless_device(fd))
		status = refuse_device(path, err);
	else if (status < 0 || (status > 0 && (status = read_all(fd, into)) < 0))
		status = error_errno(err, IN_FILE(path), "cannot read");
	if (status < 0)
		buffer_release(into);
	if (fd >= 0)
		close(fd);
	return status;
}

int file_read(struct slice *out, const char *path, struct arena *arena, struct error *err)
{
	struct buffer content = { 0 };

	if (read_file(&content, path, err) < 0)
		return -1;
	*out = buffer_finish(&content, arena);
	return 0;
}

int file_read_typed(struct slice *out, const char *path, struct arena *arena, struct error *err)
{
	if (file_read(out, path, arena, err) < 0)
		return -1;
	*out = skip_bom(normalized(*out, arena));
	if (is_utf16(*out))
		return error_set(err, IN_FILE(path), "is in UTF-16; save it as UTF-8");
	if (strlen(out->ptr) != out->len)
		return error_set(err, IN_FILE(path), "holds a NUL byte; save it as UTF-8 text");
	return 0;
}

int file_temporary(char path[PATH_MAX], const char *suffix, struct error *err)
{
	const char *folder = getenv("TMPDIR");

	if (!folder || !*folder)
		folder = "/tmp";
	snprintf(path, PATH_MAX, "%s/ttkit.XXXXXX%s", folder, suffix);
	const int fd = mkostemps(path, (int)strlen(suffix), O_CLOEXEC);

	return fd < 0 ? error_errno(err, IN_FILE(folder), "cannot create a temporary file") : fd;
}

int file_scratch(struct error *err)
{
	char path[PATH_MAX];
	const int fd = file_temporary(path, "", err);

	if (fd >= 0)
		unlink(path);
	return fd;
}

static void on_bus_error(int number)
{
	static const char text[] = ": a file shrank or became unreadable while it was read\n";
	const char *name = program_invocation_short_name;

	(void)number;
	if (write(STDERR_FILENO, name, strlen(name)) > 0)
		(void)!write(STDERR_FILENO, text, sizeof(text) - 1);
	_exit(STATUS_TROUBLE);
}

static void unmap(void *object)
{
	const struct mapping *mapping = object;

	munmap(mapping->start, mapping->len);
}

static int map_file(struct slice *out, int fd, size_t len, struct arena *arena)
{
	struct mapping *mapping = ARENA_NEW(arena, struct mapping);

	*mapping = (struct mapping){ mmap(NULL, len, PROT_READ, MAP_PRIVATE, fd, 0), len };
	if (mapping->start == MAP_FAILED)
		return -1;
	sigaction(SIGBUS, &(struct sigaction){ .sa_handler = on_bus_error }, NULL);
	arena_defer(arena, unmap, mapping);
	*out = (struct slice){ mapping->start, len };
	return 0;
}

/* A pipe that never ends must not fill the disk. */
static uint64_t spool_limit(int scratch)
{
	const uint64_t most = (uint64_t)MAX_SPOOLED_GIGABYTES << 30;
	struct statvfs disk;

	if (fstatvfs(scratch, &disk) < 0 || disk.f_blocks == 0)
		return most;
	return MIN(most, (uint64_t)disk.f_bavail * disk.f_frsize / 2);
}

/* View `block` and all that is left in `fd`, by way of a scratch file. */
static int spool(struct slice *out, int fd, struct buffer *block, const char *name,
		 struct arena *arena, struct error *err)
{
	const int scratch = file_scratch(err);
	int status = scratch < 0 ? -1 : 0;
	const uint64_t limit = scratch < 0 ? 0 : spool_limit(scratch);
	size_t total = 0;

	for (int more = 1; status == 0 && block->len > 0;) {
		if (total > limit)
			status =
				error_set(err, IN_FILE(name),
					  "has not ended after %zu MB; a stream may take %d GB, or "
					  "half of the room in $TMPDIR",
					  total >> 20, MAX_SPOOLED_GIGABYTES);
		else if (write_all(scratch, buffer_slice(block)) < 0)
			status = error_errno(err, IN_FILE(name), "cannot copy to a temporary file");
		total += block->len;
		block->len = 0;
		if (status == 0 && more && (more = read_until(fd, block, WORTH_MAPPING / 4)) < 0)
			status = error_errno(err, IN_FILE(name), "cannot read");
	}
	if (status == 0 && map_file(out, scratch, total, arena) < 0)
		status = error_errno(err, IN_FILE(name), "cannot map into memory");
	if (scratch >= 0)
		close(scratch);
	return status;
}

/* One read() gets all of a small file, unless its size has changed or was never true, as in /proc.
 * Returns whether it did; if not, the file is to be read from its start. */
static bool read_at_once(struct slice *out, int fd, size_t len, struct arena *arena)
{
	char *const text = arena_text(arena, len + 1);

	if (len == 0 || pread(fd, text, len + 1, 0) != (ssize_t)len)
		return false;
	text[len] = '\0';
	*out = (struct slice){ text, len };
	return true;
}

static bool view_regular(struct slice *out, int fd, const struct stat *about, struct arena *arena)
{
	const size_t len = (size_t)about->st_size;

	return len < WORTH_MAPPING ? read_at_once(out, fd, len, arena) :
				     map_file(out, fd, len, arena) == 0;
}

static int view_stream(struct slice *out, int fd, const char *name, struct arena *arena,
		       struct error *err)
{
	struct buffer start = { 0 };
	int status = read_until(fd, &start, WORTH_MAPPING);

	if (status == 0)
		*out = buffer_finish(&start, arena);
	else if (status > 0 && is_endless_device(fd))
		status = refuse_device(name, err);
	else if (status > 0)
		status = spool(out, fd, &start, name, arena, err);
	else
		status = error_errno(err, IN_FILE(name), "cannot read");
	buffer_release(&start);
	return status;
}

int file_view_fd(struct slice *out, int fd, const char *name, struct arena *arena,
		 struct error *err)
{
	struct stat about;

	if (fstat(fd, &about) == 0 && S_ISREG(about.st_mode) && about.st_size >= WORTH_MAPPING &&
	    lseek(fd, 0, SEEK_CUR) == 0 && map_file(out, fd, (size_t)about.st_size, arena) == 0)
		return 0;
	return view_stream(out, fd, name, arena, err);
}

static int view_path(struct slice *out, const char *path, bool must_be_regular, struct arena *arena,
		     struct error *err)
{
	const int fd =
		open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | (must_be_regular ? O_NONBLOCK : 0));
	struct stat about;
	int status = 0;

	if (fd < 0)
		return error_errno(err, IN_FILE(path), "cannot read");
	const bool is_regular = fstat(fd, &about) == 0 && S_ISREG(about.st_mode);

	if (must_be_regular && !is_regular)
		status = error_set(err, IN_FILE(path), "is not a regular file");
	else if (!is_regular || !view_regular(out, fd, &about, arena))
		status = view_stream(out, fd, path, arena, err);
	close(fd);
	return status;
}

int file_view(struct slice *out, const char *path, struct arena *arena, struct error *err)
{
	return view_path(out, path, false, arena, err);
}

int file_view_regular(struct slice *out, const char *path, struct arena *arena, struct error *err)
{
	return view_path(out, path, true, arena, err);
}
