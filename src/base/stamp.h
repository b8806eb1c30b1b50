/* stamp.h: tell whether a file has been written, made or removed since an earlier look. */
#ifndef BASE_STAMP_H
#define BASE_STAMP_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>
#include <time.h>

/* All zero for what is missing or is no regular file. */
struct file_stamp {
	ino_t inode;
	off_t size;
	struct timespec modified, changed;
	uint64_t hash; /* of the content, if the file is so new that its times may not move; or 0 */
};

/* 0 for what is no regular file, or cannot be read. */
uint64_t content_hash(const char *path);

struct file_stamp file_stamp(const char *path);

/* Writing the same content again counts as a change, wherever the file's times show it. */
bool file_has_changed(const char *path, const struct file_stamp *before);

#endif
