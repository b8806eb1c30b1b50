/* homes.h: which applications there are, by their main config files. */
#ifndef FORMAT_TEXTTEST_HOMES_H
#define FORMAT_TEXTTEST_HOMES_H

#include "format/texttest/application.h"

/* Where a `config.NAME` is. */
struct application_home {
	const char *name;
	const char *folder;
};

struct application_homes {
	VEC_OF(struct application_home);
};

/* Those in the roots and in their direct subfolders, sorted by name. */
int homes_discover(struct application_homes *out, struct site *site, struct error *err);

/* NULL if no application has that name. */
const struct application_home *homes_find(const struct application_homes *homes, const char *name);

#endif
