#include "run/revision/watch.h"

#include <sys/inotify.h>
#include <unistd.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"

/* A file that cannot be read cannot be run either. */
static bool files_differ(const char *first, const char *second)
{
	struct arena *scratch = arena_new();
	struct slice texts[2];
	struct error ignored;
	const bool is_changed = is_regular_file(second) &&
				file_view(&texts[0], first, scratch, &ignored) == 0 &&
				file_view(&texts[1], second, scratch, &ignored) == 0 &&
				!slice_equal(texts[0], texts[1]);

	arena_free(scratch);
	return is_changed;
}

int changed_files(struct strings *out, const char *old, const char *today, struct arena *arena,
		  struct error *err)
{
	struct entries entries = { 0 };

	if (folder_list(&entries, old, arena, err) < 0)
		return -1;
	for (const struct entry *entry = entries.items; entry < entries.items + entries.len;
	     entry++) {
		const char *before = path_join(arena, old, entry->name);
		const char *now = path_join(arena, today, entry->name);

		if (entry->kind == ENTRY_FILE && files_differ(before, now))
			strings_add(arena, out, now);
		if (entry->kind == ENTRY_FOLDER && strcmp(entry->name, ".git") != 0 &&
		    is_folder(now) && changed_files(out, before, now, arena, err) < 0)
			return -1;
	}
	return 0;
}

struct watched_file {
	int descriptor;
	const char *path;
};

struct file_watch {
	VEC_OF(struct watched_file);
	int fd;
	int failure; /* an errno value, or 0 */
};

static void watch_release(void *object)
{
	const struct file_watch *watch = object;

	if (watch->fd >= 0)
		close(watch->fd);
}

/* Opening `path` is reported as opening `shown`. */
static void add_file(struct file_watch *watch, const char *path, const char *shown,
		     struct arena *arena)
{
	const int descriptor = inotify_add_watch(watch->fd, path, IN_OPEN);

	if (descriptor >= 0)
		VEC_PUSH(arena, watch, (struct watched_file){ descriptor, shown });
	else if (errno != ENOENT)
		watch->failure = errno;
}

/* Python does not open a source file whose compiled form is up to date. */
static void add_python_caches(struct file_watch *watch, const char *source, struct arena *arena)
{
	const char *folder = path_join(arena, path_folder(arena, source), "__pycache__");
	const char *name = path_base(source);
	struct entries entries = { 0 };
	struct error ignored;

	if (folder_list(&entries, folder, arena, &ignored) < 0)
		return;
	for (size_t i = 0; i < entries.len; i++)
		if (strncmp(entries.items[i].name, name, strlen(name) - strlen("py")) == 0)
			add_file(watch, path_join(arena, folder, entries.items[i].name), source,
				 arena);
}

static bool is_below_any(const struct strings *folders, const char *path)
{
	for (size_t i = 0; i < folders->len; i++)
		if (path_below(folders->items[i], path))
			return true;
	return false;
}

struct file_watch *watch_start(const struct strings *files, const struct strings *shared,
			       struct arena *arena, struct error *err)
{
	struct file_watch *watch = ARENA_NEW(arena, struct file_watch);

	watch->fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	watch->failure = watch->fd < 0 ? errno : 0;
	arena_defer(arena, watch_release, watch);
	for (size_t i = 0; i < files->len && !watch->failure; i++) {
		if (is_below_any(shared, files->items[i]))
			continue;
		add_file(watch, files->items[i], files->items[i], arena);
		if (strcmp(path_suffix(files->items[i]), ".py") == 0)
			add_python_caches(watch, files->items[i], arena);
	}
	if (!watch->failure || files->len == 0)
		return watch;
	error_format(err, NOWHERE, watch->failure,
		     "cannot watch whether the old tree's tests open today's files");
	return NULL;
}

const char *watch_opened(const struct file_watch *watch)
{
	struct inotify_event event; /* that of a file has no name after it */

	while (watch->fd >= 0 && read(watch->fd, &event, sizeof(event)) == sizeof(event))
		for (size_t i = 0; event.mask & IN_OPEN && i < watch->len; i++)
			if (watch->items[i].descriptor == event.wd)
				return watch->items[i].path;
	return NULL;
}
