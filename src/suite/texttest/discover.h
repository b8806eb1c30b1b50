/* discover.h: which applications there are, and under which versions each is to run. */
#ifndef SUITE_TEXTTEST_DISCOVER_H
#define SUITE_TEXTTEST_DISCOVER_H

#include "suite/texttest/application.h"

/* Where a `config.NAME` is. */
struct application_home {
	const char *name;
	const char *folder;
};

struct application_homes {
	VEC_OF(struct application_home);
};

/* Those in the roots and in their direct subfolders, sorted by name. */
int discover_homes(struct application_homes *out, struct site *site, struct error *err);

/* Load those that the flags ask for, and that are at, above or below one of `paths` if there are
 * any, once for each set of versions.  One that is rejected is worded in `problems`. */
int discover_applications(struct applications *out, struct strings *problems, struct site *site,
			  const struct strings *paths, struct error *err);

#endif
