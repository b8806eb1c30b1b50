/* Parts: a workflow file, ttkit.ini, and the schema of a table. */
#include "suites.h"

void fuzz(struct slice input, struct arena *arena)
{
	static const char *const names[] = { "a.workflow.yml", INI_NAME, "flight.schema.yml",
					     NULL };

	check_suite((struct suite_request){ 0 }, names, input, arena);
}
