/* groups.h: cases that depend on each other or share a lock, and so cannot be split up. */
#ifndef RUN_GROUPS_H
#define RUN_GROUPS_H

#include "model/case.h"

/* For each case, the index of its group's leader: the one with the least id. */
const size_t *cases_group(const struct cases *cases, struct arena *arena);

#endif
