#include "process/helper_path.h"

#include <limits.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"

const char *helper_path(const char *name, struct arena *arena)
{
	const char *const configured = path_clean(arena, path_join(arena, PKGLIBEXECDIR, name));
	char self[PATH_MAX];

	if (!realpath("/proc/self/exe", self))
		return configured;

	const char *const folder = path_folder(arena, arena_strdup(arena, self));
	const char *const beside = path_join(arena, folder, name);
	const char *const way = path_relative(arena, path_clean(arena, BINDIR), configured);
	const char *const moved = path_clean(arena, path_join(arena, folder, way));

	if (is_regular_file(beside))
		return beside;
	return is_regular_file(moved) ? moved : configured;
}
