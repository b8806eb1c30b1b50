/* glob.h: the globs of config files, which are those of Python's fnmatch.
 *
 * They have `*`, `?`, `[a-c]` and `[!a-c]`.  Unlike in fnmatch(3), `^`, `\` and
 * `[:` are ordinary. */
#ifndef CONFIG_GLOB_H
#define CONFIG_GLOB_H

#include <stdbool.h>

#include "base/string_list.h"

/* Whether `pattern` matches the whole of `text`.  Letter case counts. */
bool glob_matches(const char *pattern, const char *text);

/* The same, but the case of ASCII letters counts only inside brackets. */
bool glob_matches_any_case(const char *pattern, const char *text);

/* Whether `pattern` can match more than itself. */
bool is_glob(const char *pattern);

bool glob_any_matches(const struct strings *globs, const char *name);

/* The glob that matches only `text`. */
const char *glob_literal(struct arena *arena, const char *text);

#endif
