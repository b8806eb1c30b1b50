/* path_globs.h: match many globs at once against a path that grows step by step.
 *
 * In a glob, * is any text and all else is literal.  The globs are one automaton whose states are
 * made when they are first needed, so a byte of a path costs the same however many globs there are.
 * It lives in the arena, and is for one thread. */
#ifndef COMPARE_VALUE_PATH_GLOBS_H
#define COMPARE_VALUE_PATH_GLOBS_H

#include <stdint.h>

#include "base/buffer.h"
#include "base/map.h"
#include "base/vec.h"

struct glob_numbers {
	VEC_OF(uint32_t);
};

/* How far the globs have come in some path.  NULL stands for one that no glob can go on to match.
 */
struct glob_state {
	struct glob_numbers matched; /* the globs that match the path as it is, in rising order */
	void *memo; /* the caller's own */
	struct glob_numbers positions; /* private */
	struct glob_state *next[UINT8_MAX + 1]; /* private */
};

/* Start with `arena` set and the rest zeroed. */
struct path_globs {
	struct arena *arena;
	bool is_full; /* the states outgrew their memory, so answers have been wrong */

	/* Private. */
	struct {
		VEC_OF(char);
	} text; /* every glob, with its NUL */
	struct glob_numbers owners, gathered;
	struct map states;
	struct glob_state *start;
	size_t bytes;
};

/* Add all the globs before the first path, by rising `number`. */
void path_globs_add(struct path_globs *globs, const char *glob, uint32_t number);

/* The state of the empty path, and that of a path with `more` appended. */
struct glob_state *path_globs_start(struct path_globs *globs);
struct glob_state *path_globs_step(struct path_globs *globs, struct glob_state *state,
				   struct slice more);

/* Append `path` with [*] for each index, so that all the items of a list share it. */
void add_path_glob(struct buffer *glob, const char *path);

#endif
