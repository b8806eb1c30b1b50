/* discover.h: which applications are to run, and under which versions. */
#ifndef FORMAT_TEXTTEST_DISCOVER_H
#define FORMAT_TEXTTEST_DISCOVER_H

#include "format/texttest/application.h"

/* Load those that the flags ask for, and that are at, above or below one of `paths` if there are
 * any, once for each set of versions.  One that is rejected is worded in `problems`. */
int discover_applications(struct applications *out, struct strings *problems, struct site *site,
			  const struct strings *paths, struct error *err);

#endif
