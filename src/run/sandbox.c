#include "run/sandbox.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/map.h"
#include "base/path.h"
#include "base/write.h"
#include "run/data_copy.h"

static int append_file(const char *source, const char *target, struct arena *arena,
		       struct error *err)
{
	struct slice text;

	if (file_view(&text, source, arena, err) < 0)
		return -1;
	const int fd = open(target, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0666);
	const bool is_written = fd >= 0 && write_all(fd, text) == 0;

	if ((fd >= 0 && close(fd) < 0) || !is_written)
		return error_errno(err, IN_FILE(target), "cannot write");
	return 0;
}

static int place(const struct placement *placement, const char *sandbox, struct arena *arena,
		 struct error *err)
{
	const char *target = path_join(arena, sandbox, placement->target);

	if (path_escapes(arena, placement->target))
		return error_set(err, NOWHERE, "'%s' is outside the sandbox", placement->target);
	if (strchr(placement->target, '/') && folder_make(path_folder(arena, target), err) < 0)
		return -1;
	switch (placement->how) {
	case PLACE_FOLDER:
		return folder_make(target, err);
	case PLACE_TEXT:
		return file_write(target, placement->text, err);
	case PLACE_COPY:
		return data_copy(placement->source, target, sandbox, arena, err);
	case PLACE_APPEND:
		return append_file(placement->source, target, arena, err);
	default:
		if (symlink(placement->source, target) < 0)
			return error_errno(err, IN_FILE(target), "cannot link to %s",
					   placement->source);
		return 0;
	}
}

static bool places_folder(const struct plan *plan, const char *name)
{
	for (size_t i = 0; i < plan->placements.len; i++)
		if (plan->placements.items[i].how == PLACE_FOLDER &&
		    strcmp(plan->placements.items[i].target, name) == 0)
			return true;
	return false;
}

void spare_remove(struct spare *spare)
{
	struct error ignored;

	if (spare->path)
		tree_remove(spare->path, &ignored);
	arena_free(spare->arena);
	*spare = (struct spare){ .usual_mode = spare->usual_mode };
}

static bool take_spare(const struct trial *trial, struct spare *spare)
{
	bool is_taken = spare->path && rename(spare->path, trial->sandbox) == 0;

	for (size_t i = 0; is_taken && i < spare->folders.len; i++)
		if (!places_folder(&trial->plan, spare->folders.items[i]))
			is_taken = rmdir(path_join(trial->arena, trial->sandbox,
						   spare->folders.items[i])) == 0;
	if (is_taken)
		spare->path = NULL;
	spare_remove(spare);
	return is_taken;
}

/* Whether the test left a folder with the mode that it had. */
static bool is_as_made(const struct spare *spare, const char *folder)
{
	struct stat found;

	return lstat(folder, &found) == 0 && found.st_mode == spare->usual_mode;
}

static bool can_stay(const struct trial *trial, const struct spare *spare, const char *name,
		     const char *path)
{
	struct entries inside;
	struct error ignored;

	return places_folder(&trial->plan, name) && is_as_made(spare, path) &&
	       folder_list(&inside, path, trial->arena, &ignored) == 0 && inside.len == 0;
}

int sandbox_retire(const struct trial *trial, struct spare *spare, struct error *err)
{
	struct entries entries;

	spare_remove(spare);
	if (!is_as_made(spare, trial->sandbox) ||
	    folder_list(&entries, trial->sandbox, trial->arena, err) < 0)
		return tree_remove(trial->sandbox, err);
	spare->arena = arena_new();
	for (size_t i = 0; i < entries.len; i++) {
		const char *name = entries.items[i].name;
		const char *path = path_join(trial->arena, trial->sandbox, name);

		if (can_stay(trial, spare, name, path))
			strings_add(spare->arena, &spare->folders,
				    arena_strdup(spare->arena, name));
		else if (tree_remove(path, err) < 0)
			return -1;
	}
	spare->path = arena_strdup(spare->arena, trial->sandbox);
	return 0;
}

int sandbox_make(const struct trial *trial, struct spare *spare, struct error *err)
{
	const struct plan *plan = &trial->plan;
	struct stat made;

	/* It is there already if the case has been tried before. */
	if (!take_spare(trial, spare) && mkdir(trial->sandbox, 0777) < 0 &&
	    (tree_remove(trial->sandbox, err) < 0 || folder_make(trial->sandbox, err) < 0))
		return -1;
	if (!spare->usual_mode && stat(trial->sandbox, &made) == 0)
		spare->usual_mode = made.st_mode;
	for (size_t i = 0; i < plan->placements.len; i++)
		if (place(&plan->placements.items[i], trial->sandbox, trial->arena, err) < 0)
			return -1;
	return 0;
}

void sandboxes_tidy(const char *directory, const struct cases *cases)
{
	struct arena *arena = arena_new();
	struct map seen = { 0 };

	for (size_t i = 0; i < cases->len; i++) {
		const char *sandbox = cases->items[i]->sandbox;
		const char *slash = sandbox ? strrchr(sandbox, '/') : NULL;

		if (!slash || !map_add(arena, &seen, slice_between(sandbox, slash)))
			continue;
		const char *folder = path_folder(arena, path_join(arena, directory, sandbox));

		while (strlen(folder) > strlen(directory) && rmdir(folder) == 0)
			folder = path_folder(arena, folder);
	}
	arena_free(arena);
}
