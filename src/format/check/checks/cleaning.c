#include "format/check/checks/cleaning.h"

#include <sys/stat.h>

#include "base/folder.h"
#include "base/map.h"
#include "base/path.h"
#include "format/check/checks/findings.h"

/* Whether `entry` is `folder` or one above it. */
static bool holds_folder(const struct stat *entry, const char *folder, struct arena *arena)
{
	struct stat status, below = { 0 };

	/* The root is its own parent. */
	for (; stat(folder, &status) == 0 &&
	       (status.st_ino != below.st_ino || status.st_dev != below.st_dev);
	     folder = path_join(arena, folder, "..")) {
		if (status.st_ino == entry->st_ino && status.st_dev == entry->st_dev)
			return true;
		below = status;
	}
	return false;
}

/* Go to `name` a component at a time, so that no link is followed on the way. */
static int locate(const char **path, struct stat *status, const char *folder, const char *name,
		  struct arena *arena, struct error *err)
{
	const struct strings components = strings_split(arena, name, "/");

	*path = name[0] == '/' ? "/" : folder;
	if (lstat(*path, status) < 0 || components.len == 0)
		return error_set(err, NOWHERE, "it holds the test itself");
	for (size_t i = 0; i < components.len; i++) {
		if (i > 0 && S_ISLNK(status->st_mode))
			return error_set(err, NOWHERE, "'%s' is a link", components.items[i - 1]);
		*path = path_join(arena, *path, components.items[i]);
		if (lstat(*path, status) < 0)
			return error_set(err, NOWHERE, "%s",
					 errno == ENOENT ? "it is not there" : strerror(errno));
	}
	return 0;
}

static int remove_entry(const char *folder, const char *name, bool is_for_folders,
			struct arena *arena, struct error *err)
{
	const char *path;
	struct stat status;

	if (locate(&path, &status, folder, name, arena, err) < 0)
		return -1;
	if (!S_ISLNK(status.st_mode) && S_ISDIR(status.st_mode) != is_for_folders)
		return error_set(err, NOWHERE, "it is %s directory", is_for_folders ? "no" : "a");
	if (S_ISDIR(status.st_mode) && holds_folder(&status, folder, arena))
		return error_set(err, NOWHERE, "it holds the test itself");
	return tree_remove(path, err);
}

static void remove_all(const struct check *check, const struct strings *names, bool are_folders,
		       struct trial *trial)
{
	const struct cleaning *data = check->data;
	struct map seen = { 0 };
	struct error err;

	for (size_t i = 0; i < names->len; i++)
		if (map_add(trial->arena, &seen, slice_of(names->items[i])) &&
		    remove_entry(data->folder, names->items[i], are_folders, trial->arena, &err) <
			    0)
			trial_warn(trial, check->at, "'%s' is not cleaned: %s", names->items[i],
				   err.message);
}

static int run(const struct check *check, struct trial *trial, struct error *err)
{
	const struct cleaning *data = check->data;

	(void)err;
	if (trial_verdict(trial) == VERDICT_PASS ? data->after_pass : data->after_failure) {
		remove_all(check, &data->files, false, trial);
		remove_all(check, &data->folders, true, trial);
	}
	return 0;
}

const struct check_type cleaning_check = { .run = run };
