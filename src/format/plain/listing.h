/* listing.h: the folders of a plain suite, each read once, and the globs that search them.
 *
 * In these globs, `*`, `?` and `[...]` stop at a slash and match no leading dot.  `**` does not
 * stop at a slash, but enters no hidden or linked folder and no run directory.  In a name that has
 * a wildcard, letter case counts only inside brackets, so that B.INP is not passed over. */
#ifndef FORMAT_PLAIN_LISTING_H
#define FORMAT_PLAIN_LISTING_H

#include "base/folder.h"
#include "base/map.h"
#include "base/string_list.h"

struct listings {
	struct arena *arena;
	struct map by_folder;
};

/* The entries of an absolute folder whose names start with `prefix`.  A missing folder has none. */
int listing_find(struct entries *out, struct listings *listings, const char *folder,
		 const char *prefix, struct error *err);

/* Add what `glob` matches from `root`, as clean and absolute paths.  After a final slash, it
 * matches only folders. */
int path_glob_expand(struct strings *out, struct listings *listings, const char *root,
		     const char *glob, struct arena *arena, struct error *err);

bool path_glob_matches(const char *glob, const char *path, struct arena *arena);

#endif
