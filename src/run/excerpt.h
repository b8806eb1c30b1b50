/* excerpt.h: a few lines of a file, made harmless, for the detail of a failure.
 *
 * Nothing is written for a file that is empty or cannot be read. */
#ifndef RUN_EXCERPT_H
#define RUN_EXCERPT_H

#include <stdio.h>

#include "base/arena.h"

/* The first lines, each after `sign`, and how many are left out. */
void excerpt_start(FILE *out, char sign, const char *path);

/* `heading`, then the last lines. */
void excerpt_end(FILE *out, const char *heading, const char *path);

/* The last line that is not blank, as it is; or else `otherwise`. */
const char *excerpt_last_line(struct arena *arena, const char *path, const char *otherwise);

#endif
