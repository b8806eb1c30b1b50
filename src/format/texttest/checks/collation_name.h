/* collation_name.h: the stem of a result that is collated under a stem with stars. */
#ifndef FORMAT_TEXTTEST_CHECKS_COLLATION_NAME_H
#define FORMAT_TEXTTEST_CHECKS_COLLATION_NAME_H

#include "base/arena.h"

/* Fill the stars of `stem` with the stretches of `path` that `pattern` does not spell out, those of
 * the last component first.  Spare stars become WILDCARD, and dots `_`. */
const char *collation_name(struct arena *arena, const char *stem, const char *pattern,
			   const char *path);

#endif
