/* homes.h: which applications there are, by their main config files. */
#ifndef SUITE_TEXTTEST_HOMES_H
#define SUITE_TEXTTEST_HOMES_H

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

#endif
