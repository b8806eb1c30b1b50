/* folder_names.h: list the files of two folders, and pair them off by name. */
#ifndef COMPARE_FOLDER_NAMES_H
#define COMPARE_FOLDER_NAMES_H

#include "base/error.h"
#include "base/string_list.h"

/* Paths below the folders.  That of an empty folder ends in a slash. */
struct paired_name {
	const char *name; /* without a suffix of compression that the two do not share */
	const char *standard, *actual; /* NULL on the side that lacks it */
};

struct paired_names {
	VEC_OF(struct paired_name);
};

/* In order of name.  `a.gz` pairs with `a` or `a.xz` if neither has a partner of its own name.  If
 * `only` is not NULL, it names the files. */
int pair_names(struct paired_names *out, const char *standard, const char *actual,
	       const struct strings *only, struct arena *arena, struct error *err);

#endif
