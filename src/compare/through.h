/* through.h: turn a file into text with the user's own command. */
#ifndef COMPARE_THROUGH_H
#define COMPARE_THROUGH_H

#include "compare/compare.h"

/* Refuse a command that cannot be split into words, needs a shell, or lacks {}. */
int through_check(const char *command, struct location at, struct arena *arena, struct error *err);

/* Replace the text of `side` with what the spec's command prints for it.  It is an error unless the
 * command exits with status 0.  Only the main thread may call this. */
int run_through(struct side *side, const struct compare_spec *spec, struct arena *arena,
		struct error *err);

#endif
