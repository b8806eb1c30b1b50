#include "cmd/ttrun/root.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"

/* The root of the first path, or what holds them all if they have no root in common. */
static const char *shared_root(struct arena *arena, const struct strings *paths)
{
	const char *root = suite_find_root(arena, paths->len ? paths->items[0] : ".");

	for (size_t i = 1; i < paths->len; i++)
		while (!path_below(root, paths->items[i]))
			root = suite_find_root(arena, path_folder(arena, root));
	return root;
}

/* A path is sought from the working directory, and then from a root that was given. */
static int read_paths(struct settings *out, const struct strings *typed, const char *given_root,
		      struct error *err)
{
	for (size_t i = 0; i < typed->len; i++) {
		const char *path = path_absolute(out->arena, typed->items[i]);

		if (given_root && (!file_exists(path) || !path_below(given_root, path)))
			path = path_clean(out->arena,
					  path_join(out->arena, given_root, typed->items[i]));
		if (!file_exists(path))
			return error_set(err, IN_FILE(typed->items[i]), "no such file or folder");
		if (given_root && !path_below(given_root, path))
			return error_set(err, IN_FILE(typed->items[i]), "is not under the root, %s",
					 given_root);
		strings_add(out->arena, &out->request.paths, path);
	}
	return 0;
}

int root_find(struct settings *out, const struct strings *paths, struct error *err)
{
	const char *root = out->texttest.home;

	if (!root && paths->len == 0)
		root = out->new_application ? "." : getenv("TEXTTEST_HOME");
	root = root && *root ? path_absolute(out->arena, root) : NULL;
	if (root && !is_folder(root) && !out->new_application)
		return error_set(err, IN_FILE(root), "the root is no folder");
	if (read_paths(out, paths, root, err) < 0)
		return -1;
	if (!root) {
		if (paths->len == 0)
			strings_add(out->arena, &out->request.paths,
				    path_absolute(out->arena, "."));
		root = shared_root(out->arena, &out->request.paths);
	}
	if (strings_contain(&out->request.paths, root))
		out->request.paths.len = 0;
	out->request.root = out->run.context.root = root;
	return 0;
}
