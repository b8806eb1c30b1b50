/* placeholders.h: fill in "{root}" and the like in one word of a command. */
#ifndef PROCESS_PLACEHOLDERS_H
#define PROCESS_PLACEHOLDERS_H

#include "base/arena.h"

struct placeholder {
	const char *name; /* with its braces */
	const char *value;
};

/* In one pass, so that a value is never filled in itself.  An empty row ends `places`.  Other
 * braces, and those after a `$`, stay as they are. */
const char *placeholders_fill(struct arena *arena, const char *word,
			      const struct placeholder *places);

#endif
