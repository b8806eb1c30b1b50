/* path.h: file names as text.  Results are in the arena or point into an argument. */
#ifndef BASE_PATH_H
#define BASE_PATH_H

#include "base/arena.h"

/* `name` in `folder`, unless it is absolute.  Either may be "". */
const char *path_join(struct arena *arena, const char *folder, const char *name);

/* The last component; and what stands before it, or ".". */
const char *path_base(const char *path);
const char *path_folder(struct arena *arena, const char *path);

/* The last component's last extension, with its dot, or "". */
const char *path_suffix(const char *path);

/* The last component up to its first dot. */
const char *path_stem(struct arena *arena, const char *path);

/* Without ".", "name/.." and spare slashes.  Links are not looked at. */
const char *path_clean(struct arena *arena, const char *path);

/* Clean, and starting from the working directory if it is relative. */
const char *path_absolute(struct arena *arena, const char *path);

/* With every link followed; or `path` itself, if it leads nowhere. */
const char *path_real(struct arena *arena, const char *path);

/* With $HOME for a first component that is "~". */
const char *path_with_home(struct arena *arena, const char *path);

/* What `path` has after `folder`: "" for the folder itself, NULL if it is outside.  Both clean. */
const char *path_below(const char *folder, const char *path);

/* The way from `folder` to `path`, with ".." where needed.  Both clean and absolute. */
const char *path_relative(struct arena *arena, const char *folder, const char *path);

/* Whether `path`, joined to a folder, would name something outside it. */
bool path_escapes(struct arena *arena, const char *path);

#endif
