/* listing.h: the entries of a modellist.json. */
#ifndef FORMAT_CASES_LISTING_H
#define FORMAT_CASES_LISTING_H

#include "base/error.h"
#include "base/string_list.h"
#include "table/tree.h"

#define LIST_NAME "modellist.json"

struct listed {
	const char *name;
	struct location at;
	const char *folder; /* absolute */
	struct strings files; /* the model first; if none, it goes by the name */
	struct strings tags; /* less the two modes */
	bool is_script, changes_folder;
	const struct tree *objective, *values, *options; /* each may be NULL */
	const char *problem; /* why the entry cannot be run, or NULL */
};

struct case_list {
	VEC_OF(struct listed);
};

/* `path` is absolute.  A bad entry only gets a `problem`. */
int listing_read(struct case_list *out, const char *path, struct arena *arena, struct error *err);

/* The first word of the name: with a suffix, it is the model of an entry that has no files. */
const char *listed_stem(const struct listed *listed, struct arena *arena);

#endif
