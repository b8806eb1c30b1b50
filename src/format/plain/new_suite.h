/* new_suite.h: --init and --add with --each, which add a section to ttkit.ini. */
#ifndef FORMAT_PLAIN_NEW_SUITE_H
#define FORMAT_PLAIN_NEW_SUITE_H

#include "format/suite.h"
#include "format/typed_test.h"

/* The keys that only a plain suite has, as they were typed. */
struct plain_keys {
	struct strings each, compare;
	const char *input_file, *status; /* or NULL */
	bool merges_errors;
};

/* Add [tests.NAME] to the ttkit.ini of the request's root, read that into the request again, and
 * give the ids of the new tests.  If they cannot be loaded, the file is left as it was. */
int plain_add_section(struct strings *ids, struct suite_request *request,
		      const struct typed_test *typed, const struct plain_keys *keys,
		      struct arena *arena, struct error *err);

#endif
