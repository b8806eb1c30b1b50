/* unpack.h: read what a compressed file holds, piece by piece or whole.
 *
 * A file is compressed if its first bytes say so.  Streams may follow one another, and zeros may
 * pad them.  It is an error if the file is cut short or damaged, has other bytes after its last
 * stream, holds a file that is compressed again, or grows past the limits below.  Checksums come
 * last, so nothing that was read can be trusted before the end is reached. */
#ifndef BASE_UNPACK_H
#define BASE_UNPACK_H

#include <sys/types.h>

#include "base/compression.h"
#include "base/error.h"

/* Past this size, the content may be at most so many times the bytes that it came from. */
enum { MAX_MEGABYTES_AT_ANY_RATIO = 256, MAX_UNPACKING_RATIO = 1000 };

#define CUT_OR_DAMAGED "is cut short or damaged"

/* Bytes that come in pieces.  `read` gives how many it wrote, which is 0 only at the end, or -1. */
struct byte_source {
	ssize_t (*read)(void *context, char *into, size_t size, struct error *err);
	void *context;
};

/* The content of `stored`, which must be compressed, and is borrowed.  `name` is for messages.  The
 * source lives in `arena`. */
struct byte_source unpacker_new(struct slice stored, const char *name, struct arena *arena);

/* The bytes of `raw`, or what they hold if they are compressed. */
struct byte_source unpack_if_compressed(struct byte_source raw, const char *name,
					struct arena *arena);

/* The same for what is left in `fd`, which stays the caller's. */
struct byte_source file_source(int fd, const char *name, struct arena *arena);

/* If `*text` is compressed, put all that it holds in its place.  A large content is mapped from
 * an unlinked file in $TMPDIR, and may be at most a quarter of the machine's memory. */
int unpack_whole(struct slice *text, const char *name, struct arena *arena, struct error *err);

/* A file that is named as a compressed one, but ends before its first bytes can show that, is cut
 * short too.  So is an empty one. */
int refuse_if_only_magic(struct slice stored, const char *name, struct error *err);

/* file_view(), and then those two. */
int file_view_unpacked(struct slice *out, const char *path, struct arena *arena, struct error *err);

/* The first `len` bytes of the content, or all of a shorter one, or all of a file that is not
 * compressed. */
int unpack_start(struct slice *out, struct slice stored, size_t len, const char *name,
		 struct arena *arena, struct error *err);

/* Enough of what a regular file holds to tell its format by. */
int file_view_start(struct slice *out, const char *path, struct arena *arena, struct error *err);

/* Read to the end, only to find any error. */
int unpack_verify(struct slice stored, const char *name, struct error *err);

/* Compress `*text`, unless `compression` is NULL. */
int pack_whole(struct slice *text, const struct compression *compression, const char *name,
	       struct arena *arena, struct error *err);

#endif
