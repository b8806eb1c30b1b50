/* Parts: a workflow file, and ttkit.ini. */
#include "suites.h"

void fuzz(struct slice input, struct arena *arena)
{
	static const char *const names[] = { "a.workflow.yml", INI_NAME, NULL };

	check_suite((struct suite_request){ 0 }, names, input, arena);
}
