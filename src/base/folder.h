/* folder.h: listing, making, copying and removing folders. */
#ifndef BASE_FOLDER_H
#define BASE_FOLDER_H

#include "base/error.h"
#include "base/vec.h"

enum entry_kind { ENTRY_FILE, ENTRY_FOLDER, ENTRY_LINK, ENTRY_OTHER };

struct entry {
	const char *name;
	enum entry_kind kind; /* of the entry itself, not of what a link points to */
};

struct entries {
	VEC_OF(struct entry);
};

/* The entries but "." and "..", in byte order. */
int folder_list(struct entries *out, const char *path, struct arena *arena, struct error *err);

/* Make a folder and its missing parents. */
int folder_make(const char *path, struct error *err);

/* Remove a file, a link or a whole folder, read-only or not.  Never follows a link.  It is no error
 * if there is nothing to remove. */
int tree_remove(const char *path, struct error *err);

/* Copy a file, or lay a folder over `target`.  Modes (made writable), modification times and the
 * links inside a folder are kept; a link that is `source` itself is followed. */
int tree_copy(const char *source, const char *target, struct error *err);

/* The same, but each link inside a folder is left to `copy_link`. */
typedef int link_copier(const char *source, const char *target, const void *context,
			struct error *err);
int tree_copy_with(const char *source, const char *target, link_copier *copy_link,
		   const void *context, struct error *err);

/* Copy a link itself, over whatever is at `target`. */
int link_copy(const char *source, const char *target, struct error *err);

#endif
