/* environment.h: a program's environment, as a list of "NAME=value". */
#ifndef PROCESS_ENVIRONMENT_H
#define PROCESS_ENVIRONMENT_H

#include "base/string_list.h"

/* A copy of our own. */
struct strings environment_inherit(struct arena *arena);

/* The value of `name`, or NULL.  A NULL `env` is our own. */
const char *environment_get(const struct strings *env, struct slice name);

/* Set `name`, or unset it if `value` is NULL. */
void environment_set(struct arena *arena, struct strings *env, const char *name, const char *value);

/* Find the next `$NAME` or `${NAME}` in `*text`, and move past it.  False if there is none. */
bool environment_next_name(const char **text, struct slice *name);

/* In one pass, turn `$$` into `$`, and `$NAME` or `${NAME}` into its value if it is set.  A NULL
 * `env` is our own.  Returns `text` itself if it holds no `$`. */
const char *environment_expand(struct arena *arena, const struct strings *env, const char *text);

/* `text` as it must be written to come through that unchanged. */
const char *environment_literal(struct arena *arena, const char *text);

#endif
