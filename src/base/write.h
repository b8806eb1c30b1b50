/* write.h: writing files, with no failure going unnoticed. */
#ifndef BASE_WRITE_H
#define BASE_WRITE_H

#include <signal.h>
#include <stdint.h>
#include <stdio.h>

#include "base/arena.h"
#include "base/error.h"

/* Returns 0, or -1 with errno set. */
int write_all(int fd, struct slice text);

/* Write all that is left in the file `from`.  Returns 0, or -1 with errno set. */
int copy_all(int from, int to);

/* Create or overwrite a file in place: for files that can be made again. */
int file_write(const char *path, struct slice text, struct error *err);

/* Before writing to a name that is reserved for our output: if it is a symbolic or hard link,
 * remove the name, so that no other file changes.  A link to a device stays.  Returns 0, or -1 with
 * errno set. */
int file_detach(const char *path);

/* Give `path` this content by a rename, so that it is always either old or new, whole.  The mode is
 * kept and a symbolic link is followed.  Threads may call it at once. */
int file_replace(const char *path, struct slice text, struct error *err);

/* The same without waiting for the disk: for files that can be made again. */
int file_replace_unsynced(const char *path, struct slice text, struct error *err);

/* What a file held when it was read. */
struct file_version {
	bool exists;
	uint64_t hash;
};

/* A NULL `text` stands for no file. */
struct file_version file_version_of(struct slice text);

/* Replace `path` as above, or delete it if `text` is NULL, but only if it still is `expected`.  Of
 * two programs that start from one version, the second fails, so neither's change is lost. */
int file_update(const char *path, struct file_version expected, struct slice text,
		struct error *err);

/* Hold back the signals that end a program, in this thread and those that it starts, until the mask
 * that is returned is set again; and tell whether one is waiting. */
sigset_t hold_stop_signals(void);
bool is_stop_signal_pending(void);

/* Close a stream, or only flush standard output.  Fails if any write did. */
int stream_close(FILE *stream, const char *path, struct error *err);

/* A stream into memory.  memory_stream_finish() closes it and gives its text, with a NUL after. */
struct memory_stream {
	FILE *file;
	char *data;
	size_t len;
};
FILE *memory_stream_open(struct memory_stream *stream);
struct slice memory_stream_finish(struct memory_stream *stream, struct arena *arena);

#endif
