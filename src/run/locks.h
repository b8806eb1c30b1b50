/* locks.h: keep two runs from working in the same place of a suite at once. */
#ifndef RUN_LOCKS_H
#define RUN_LOCKS_H

#include "base/string_list.h"

struct locks {
	VEC_OF(int);
};

/* Wait for each of the files or folders in turn, or until the run is asked to stop.  One that its
 * file system cannot lock is passed over. */
struct locks locks_take(const struct strings *paths, struct arena *arena);

void locks_release(const struct locks *locks);

#endif
