/* Parts: ttkit.ini, with the target "t"; and a case list, with the model "a". */
#include "suites.h"

void fuzz(struct slice input, struct arena *arena)
{
	static const char *const names[] = { INI_NAME, "modellist.json", "a.mod", NULL };

	check_suite((struct suite_request){ .targets = strings_split(arena, "t", " ") }, names,
		    input, arena);
}
