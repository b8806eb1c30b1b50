/* file.h: reading whole files.  What is read lives as long as the arena. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include <limits.h>
#include <sys/types.h>

#include "base/arena.h"
#include "base/buffer.h"
#include "base/error.h"

/* These follow links. */
bool file_exists(const char *path);
bool is_regular_file(const char *path);
bool is_folder(const char *path);
bool paths_meet(const char *a, const char *b); /* in one file or folder */

bool is_link(const char *path);

/* What a link holds, or NULL with errno set. */
const char *link_text(struct arena *arena, const char *path);

/* read(), tried again after a signal. */
ssize_t read_some(int fd, void *into, size_t size);

/* Append all that is left in `fd`.  Returns 0, or -1 with errno set. */
int read_all(int fd, struct buffer *into);

/* A private copy of a file, with a NUL after it: for settings and other small files. */
int file_read(struct slice *out, const char *path, struct arena *arena, struct error *err);

/* The same for a file that people type: with LF for CRLF and CR, and no byte-order mark.
 * UTF-16 and NUL bytes are refused by name. */
int file_read_typed(struct slice *out, const char *path, struct arena *arena, struct error *err);

enum { MAX_SPOOLED_GIGABYTES = 16 };

/* The content of a file of any size, with no NUL after it, in little private memory: a large file
 * is mapped, and a large stream is first spooled to an unlinked file, up to that limit or
 * half of the free room.  A device that gives much, such as /dev/zero, is refused.  If a mapped
 * file shrinks while it is read, the process says so and exits with status 2. */
int file_view(struct slice *out, const char *path, struct arena *arena, struct error *err);

/* file_view() for what a tested program may have made: opening a FIFO would wait for ever. */
int file_view_regular(struct slice *out, const char *path, struct arena *arena, struct error *err);

/* file_view() for what is left in `fd`, which stays open.  `name` is for messages. */
int file_view_fd(struct slice *out, int fd, const char *name, struct arena *arena,
		 struct error *err);

/* A new file in $TMPDIR, which the caller removes.  Returns its descriptor, or -1. */
int file_temporary(char path[PATH_MAX], const char *suffix, struct error *err);

/* The same, already unlinked. */
int file_scratch(struct error *err);

#endif
