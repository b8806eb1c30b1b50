#include "base/small_files.h"

#include <fcntl.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/path.h"

enum { MAX_SMALL_FILE = 16 * 1024, SECTOR_SIZE = 512 };

struct small_files {
	struct buffer folder;
	int fd; /* of that folder; -1 if its files are not to be read this way */
	char bytes[MAX_SMALL_FILE];
};

static void close_folder(struct small_files *files)
{
	if (files->fd >= 0)
		close(files->fd);
	files->fd = -1;
}

static void release(void *object)
{
	struct small_files *const files = object;

	close_folder(files);
	buffer_release(&files->folder);
}

struct small_files *small_files_new(struct arena *arena)
{
	struct small_files *const files = ARENA_NEW(arena, struct small_files);

	files->fd = -1;
	arena_defer(arena, release, files);
	return files;
}

/* On these, a read stops short only at the end of the file, or at a sector that is unreadable.  In
 * /proc, or through FUSE or a network, it may stop anywhere. */
static bool has_whole_reads(int fd)
{
	enum { EXT4 = 0xef53, XFS = 0x58465342, TMPFS = 0x01021994, OVERLAY = 0x794c7630 };
	static const unsigned btrfs = 0x9123683e;
	struct statfs about;

	if (fstatfs(fd, &about) < 0)
		return false;
	const unsigned type = (unsigned)about.f_type;

	return type == EXT4 || type == XFS || type == TMPFS || type == OVERLAY || type == btrfs;
}

static void enter_folder(struct small_files *files, struct slice folder)
{
	if (slice_equal(folder, buffer_slice(&files->folder)))
		return;
	close_folder(files);
	files->folder.len = 0;
	buffer_add(&files->folder, folder);
	files->fd = open(buffer_string(&files->folder), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (files->fd >= 0 && !has_whole_reads(files->fd))
		close_folder(files);
}

bool small_file_read(struct slice *out, struct small_files *files, const char *path,
		     struct arena *arena)
{
	const int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY;
	const char *const name = path_base(path);

	enter_folder(files, slice_between(path, name));
	const int fd = files->fd < 0 ? -1 : openat(files->fd, name, flags);

	if (fd < 0)
		return false;
	/* This fails for a FIFO or a terminal, and other devices give nothing or all that is asked.
	 */
	const ssize_t len = pread(fd, files->bytes, sizeof(files->bytes), 0);

	close(fd);
	if (len < 0 || len % SECTOR_SIZE == 0)
		return false;
	*out = arena_slice(arena, (struct slice){ files->bytes, (size_t)len });
	return true;
}
