/* files.h: a suite's folders and definition files, each read once. */
#ifndef FORMAT_TEXTTEST_FILES_H
#define FORMAT_TEXTTEST_FILES_H

#include "base/folder.h"
#include "base/map.h"
#include "base/string_list.h"

struct listing {
	const char *folder;
	struct entries entries;
};

struct listings {
	VEC_OF(const struct listing *);
};

/* The entries whose names are `stem` or start with `stem` and a dot lie among these. */
struct entries listing_starting_with(const struct listing *listing, const char *stem);

/* What follows `stem` in `name` if that is nothing or starts with a dot; else NULL. */
const char *extensions_after(const char *name, const char *stem);

/* Whether there is a file `STEM.APPLICATION`, with or without more extensions. */
bool listing_has(const struct listing *listing, const char *stem, const char *application);

/* A trimmed line that is neither empty nor a comment. */
struct definition_line {
	const char *text;
	unsigned long number;
	const char *comment; /* the comment lines directly above it, or NULL */
};

struct definition_lines {
	VEC_OF(struct definition_line);
};

int definition_read(struct definition_lines *out, const char *path, struct arena *arena,
		    struct error *err);

const char *definition_join(struct arena *arena, const struct definition_lines *lines,
			    const char *separator);

/* Start as `{ .arena = arena }`; all that it gives out lives there. */
struct file_cache {
	struct arena *arena;
	struct map listings, definitions, known_bugs;
};

/* A folder that does not exist is empty. */
int cache_listing(const struct listing **out, struct file_cache *cache, const char *folder,
		  struct error *err);
int cache_definition(const struct definition_lines **out, struct file_cache *cache,
		     const char *path, struct error *err);

#endif
