/* small_files.h: read many small files, a folder at a time, with three system calls for each. */
#ifndef BASE_SMALL_FILES_H
#define BASE_SMALL_FILES_H

#include "base/arena.h"

/* It keeps the folder of the last file open.  It lives in `arena`, and is for one thread. */
struct small_files;
struct small_files *small_files_new(struct arena *arena);

/* Whether `*out` is now all of the regular file at `path`, in `arena`.  If not, for whatever
 * reason, file_view_regular() gives the file or the error. */
bool small_file_read(struct slice *out, struct small_files *files, const char *path,
		     struct arena *arena);

#endif
