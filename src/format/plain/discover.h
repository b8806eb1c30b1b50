/* discover.h: from the sections of ttkit.ini to all the tests of a plain suite. */
#ifndef FORMAT_PLAIN_DISCOVER_H
#define FORMAT_PLAIN_DISCOVER_H

#include "format/plain/test.h"
#include "format/suite.h"

struct plain_tests {
	VEC_OF(struct plain_test *);
};

/* By section, then by path, whatever the request's paths are.  A glob that matches nothing becomes
 * one of the suite's problems, and a wrong setting is an error. */
int plain_discover(struct plain_tests *out, struct suite *suite,
		   const struct suite_request *request, struct error *err);

#endif
