/* root.h: the root of a run, and the paths that choose tests below it. */
#ifndef CMD_TTRUN_ROOT_H
#define CMD_TTRUN_ROOT_H

#include "cmd/ttrun/settings.h"

/* Set the request's root and paths, from the PATHs as typed, -d and $TEXTTEST_HOME. */
int root_find(struct settings *out, const struct strings *paths, struct error *err);

#endif
