#include "run/sandbox.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/map.h"
#include "base/path.h"
#include "base/write.h"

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
		return tree_copy(placement->source, target, err);
	case PLACE_APPEND:
		return append_file(placement->source, target, arena, err);
	default:
		if (symlink(placement->source, target) < 0)
			return error_errno(err, IN_FILE(target), "cannot link to %s",
					   placement->source);
		return 0;
	}
}

int sandbox_make(const struct trial *trial, struct error *err)
{
	const struct plan *plan = &trial->plan;

	/* It is there already if the case has been tried before. */
	if (mkdir(trial->sandbox, 0777) < 0 &&
	    (tree_remove(trial->sandbox, err) < 0 || folder_make(trial->sandbox, err) < 0))
		return -1;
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
