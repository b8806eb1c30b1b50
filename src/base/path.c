#include "base/path.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/string_list.h"

const char *path_join(struct arena *arena, const char *folder, const char *name)
{
	if (*name == '/' || *folder == '\0')
		return name;
	if (*name == '\0')
		return folder;
	const size_t len = strlen(folder);
	const char *slash = folder[len - 1] == '/' ? "" : "/";
	char *joined = arena_text(arena, len + strlen(slash) + strlen(name));

	stpcpy(stpcpy(stpcpy(joined, folder), slash), name);
	return joined;
}

const char *path_base(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

const char *path_folder(struct arena *arena, const char *path)
{
	const char *slash = strrchr(path, '/');

	if (!slash)
		return ".";
	return slash == path ? "/" : arena_string(arena, slice_between(path, slash));
}

const char *path_stem(struct arena *arena, const char *path)
{
	const char *base = path_base(path);

	return arena_string(arena, (struct slice){ base, strcspn(base, ".") });
}

const char *path_suffix(const char *path)
{
	const char *base = path_base(path);
	const char *dot = strrchr(base, '.');

	return dot && dot != base ? dot : "";
}

const char *path_clean(struct arena *arena, const char *path)
{
	struct strings parts = strings_split(arena, path, "/");
	size_t kept = 0;

	for (size_t i = 0; i < parts.len; i++) {
		const bool is_up = strcmp(parts.items[i], "..") == 0;

		if (is_up && kept > 0 && strcmp(parts.items[kept - 1], "..") != 0)
			kept--;
		else if (strcmp(parts.items[i], ".") != 0 && !(is_up && *path == '/'))
			parts.items[kept++] = parts.items[i];
	}
	parts.len = kept;
	const char *joined = strings_join(arena, &parts, "/");

	if (*path == '/')
		return path_join(arena, "/", joined);
	return kept ? joined : ".";
}

const char *path_absolute(struct arena *arena, const char *path)
{
	char here[PATH_MAX];

	if (*path != '/' && getcwd(here, sizeof(here)))
		path = path_join(arena, here, path);
	return path_clean(arena, path);
}

const char *path_below(const char *folder, const char *path)
{
	const size_t len = strcmp(folder, "/") == 0 ? 0 : strlen(folder);

	if (strncmp(path, folder, len) != 0 || (path[len] != '/' && path[len] != '\0'))
		return NULL;
	return path + len + (path[len] == '/');
}

const char *path_relative(struct arena *arena, const char *folder, const char *path)
{
	const char *up = "";
	const char *rest;

	while (!(rest = path_below(folder, path))) {
		if (*folder != '/' || *path != '/')
			return path;
		folder = path_folder(arena, folder);
		up = path_join(arena, up, "..");
	}
	return *up || *rest ? path_join(arena, up, rest) : ".";
}

bool path_escapes(struct arena *arena, const char *path)
{
	return *path == '/' || path_below("..", path_clean(arena, path)) != NULL;
}

const char *path_real(struct arena *arena, const char *path)
{
	char real[PATH_MAX];

	return realpath(path, real) ? arena_strdup(arena, real) : path;
}

const char *path_with_home(struct arena *arena, const char *path)
{
	const char *home = getenv("HOME"), *below = path_below("~", path);

	return below ? path_join(arena, home ? home : "", below) : path;
}
