/* The files of a TextTest suite, one for each part. */
#include "suites.h"

void fuzz(struct slice input, struct arena *arena)
{
	static const char *const names[] = {
		"config.app",	 "testsuite.app",     "environment",	 "options.app", "imported",
		"t/options.app", "t/environment.app", "t/knownbugs.app", NULL,
	};

	check_suite((struct suite_request){ 0 }, names, input, arena);
}
