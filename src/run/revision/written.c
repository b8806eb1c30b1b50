#include "run/revision/written.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/folder.h"
#include "base/map.h"
#include "base/path.h"

struct search {
	struct strings *names;
	struct map seen;
	struct timespec mark;
	const char *scratch;
	struct arena *arena;
};

static bool is_before(struct timespec a, struct timespec b)
{
	return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

static int touch(struct timespec *out, const char *path, struct error *err)
{
	struct stat about;

	if (utimensat(AT_FDCWD, path, NULL, 0) < 0 || stat(path, &about) < 0)
		return error_errno(err, IN_FILE(path), "cannot set the time");
	*out = about.st_ctim;
	return 0;
}

/* That clock moves in ticks, so wait for the next. */
int written_mark(struct timespec *out, const struct tree_pair *trees, struct error *err)
{
	static const struct timespec pause = { .tv_nsec = 1000L * 1000 };
	struct timespec first;

	if (touch(&first, trees->scratch, err) < 0)
		return -1;
	do {
		nanosleep(&pause, NULL);
		if (touch(out, trees->scratch, err) < 0)
			return -1;
	} while (!is_before(first, *out));
	return 0;
}

static bool may_hold_outputs(const struct search *search, const char *path)
{
	const char *name = path_base(path);

	return strcmp(name, ".git") != 0 && strcmp(name, "__pycache__") != 0 &&
	       strcmp(path, search->scratch) != 0;
}

static int search_folder(struct search *search, const char *path, const char *below,
			 struct error *err)
{
	struct arena *arena = search->arena;
	struct entries entries = { 0 };

	if (folder_list(&entries, path, arena, err) < 0)
		return -1;
	for (size_t i = 0; i < entries.len; i++) {
		const struct entry entry = entries.items[i];
		const char *name = path_join(arena, below, entry.name);
		const char *whole = path_join(arena, path, entry.name);
		struct stat about;

		if (entry.kind == ENTRY_FILE && stat(whole, &about) == 0 &&
		    !is_before(about.st_ctim, search->mark) &&
		    map_add(arena, &search->seen, slice_of(name)))
			strings_add(arena, search->names, name);
		if (entry.kind == ENTRY_FOLDER && may_hold_outputs(search, whole) &&
		    search_folder(search, whole, name, err) < 0)
			return -1;
	}
	return 0;
}

int written_since(struct strings *out, struct timespec mark, const struct tree_pair *trees,
		  struct arena *arena, struct error *err)
{
	struct search search = { out, .mark = mark, .scratch = trees->scratch, .arena = arena };

	*out = (struct strings){ 0 };
	if (search_folder(&search, trees->old.root, "", err) < 0 ||
	    search_folder(&search, trees->new.root, "", err) < 0)
		return -1;
	strings_sort(out);
	return 0;
}
