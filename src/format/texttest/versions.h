/* versions.h: which of the files `NAME.x.y...` apply to a run, and which of them wins. */
#ifndef FORMAT_TEXTTEST_VERSIONS_H
#define FORMAT_TEXTTEST_VERSIONS_H

#include <stdint.h>

#include "format/texttest/files.h"

enum { MAX_EXTENSIONS = 64, DEFAULT_PRIORITY = 99 };

enum extension_role { EXTENSION_APPLICATION, EXTENSION_REQUESTED, EXTENSION_BASE };

/* The extensions that a file may have.  A set of them is a mask over `names`.  Start it zeroed. */
struct versions {
	const char *names[MAX_EXTENSIONS]; /* borrowed */
	long priorities[MAX_EXTENSIONS];
	size_t count;
	uint64_t application, requested, base;
};

int versions_add(struct versions *versions, const char *name, enum extension_role role,
		 long priority, struct error *err);

/* The set that `extensions` ("" or ".a.b") stands for.  False if one of them does not apply. */
bool versions_set_of(uint64_t *out, const struct versions *versions, const char *extensions);

/* Whether a file with the set `a` loses to one with `b`, wherever each is found. */
bool versions_rank_below(const struct versions *versions, uint64_t a, uint64_t b);

struct candidate {
	const char *path;
	enum entry_kind kind;
	uint64_t set;
};

struct candidates {
	VEC_OF(struct candidate);
};

/* Add the files in `listing` that apply for `name`, keeping the winner last.  Give the folders from
 * general to specific. */
void candidates_add(struct candidates *candidates, const struct versions *versions,
		    const struct listing *listing, const char *name, struct arena *arena);

/* The same, where `output.app.gz` and the like serve for an `output.app` that is absent. */
void candidates_add_standards(struct candidates *candidates, const struct versions *versions,
			      const struct listing *listing, const char *name, struct arena *arena);

/* The same, for a `name` that may start with folders. */
int candidates_seek(struct candidates *candidates, const struct versions *versions,
		    struct file_cache *cache, const char *folder, const char *name,
		    struct arena *arena, struct error *err);

/* The path of the winner, or NULL. */
const char *candidates_winner(const struct candidates *candidates);

#endif
