/* helper_path.h: finding the helper programs and libraries that come with ttkit. */
#ifndef PROCESS_HELPER_PATH_H
#define PROCESS_HELPER_PATH_H

#include "base/arena.h"

/* The helper of that name beside this program, as in a build folder, or else where it is installed.
 * That place is reckoned from this program's own, so an installed tree may be moved. */
const char *helper_path(const char *name, struct arena *arena);

#endif
