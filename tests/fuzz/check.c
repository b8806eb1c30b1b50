/* Parts: a .check file, and its configuration file. */
#include "suites.h"

void fuzz(struct slice input, struct arena *arena)
{
	static const char *const names[] = { "a.check", "tfel-check.config", NULL };

	check_suite((struct suite_request){ 0 }, names, input, arena);
}
