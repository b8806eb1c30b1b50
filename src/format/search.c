#include "format/search.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "config/glob.h"
#include "config/ini.h"
#include "model/record.h"

struct search {
	struct suite *suite;
	const char *root;
	struct strings excluded;
	struct strings files;
	struct map seen; /* paths may overlap */
};

struct strings search_exclusions(const struct suite_request *request, struct arena *arena)
{
	const char *text = ini_text(request->settings, "run", "exclude");
	const struct strings globs = strings_split(arena, text ? text : "", " \t,");

	for (size_t i = 0; i < globs.len; i++)
		globs.items[i] = path_clean(arena, globs.items[i]);
	return globs;
}

bool is_excluded(const struct strings *exclusions, const char *path)
{
	return glob_any_matches(exclusions, path) || glob_any_matches(exclusions, path_base(path));
}

static void add_file(struct search *search, const char *path)
{
	if (map_add(search->suite->arena, &search->seen, slice_of(path)))
		strings_add(search->suite->arena, &search->files, path);
}

bool is_run_directory(const struct entries *entries)
{
	for (size_t i = 0; i < entries->len; i++)
		if (strcmp(entries->items[i].name, RECORD_NAME) == 0)
			return true;
	return false;
}

static void walk(struct search *search, const char *folder)
{
	struct arena *arena = search->suite->arena;
	const char *absolute = path_join(arena, search->root, folder);
	struct entries entries = { 0 };
	struct error err;

	if (map_get(&search->suite->claimed, slice_of(absolute)))
		return;
	if (folder_list(&entries, absolute, arena, &err) < 0)
		strings_add(arena, &search->suite->problems, arena_strdup(arena, err.message));
	if (is_run_directory(&entries))
		return;
	for (int folders = 0; folders <= 1; folders++) {
		for (size_t i = 0; i < entries.len; i++) {
			const struct entry *entry = &entries.items[i];

			if ((entry->kind == ENTRY_FOLDER) != folders || entry->kind == ENTRY_OTHER)
				continue;
			const char *path = path_join(arena, folder, entry->name);

			if (is_excluded(&search->excluded, path))
				continue;
			if (!folders)
				add_file(search, path);
			else if (*entry->name != '.')
				walk(search, path);
		}
	}
}

struct strings suite_search(struct suite *suite, const struct suite_request *request)
{
	struct search search = { suite, request->root, search_exclusions(request, suite->arena) };

	if (request->paths.len == 0)
		walk(&search, "");
	for (size_t i = 0; i < request->paths.len; i++) {
		const char *path = request->paths.items[i];
		const char *below = path_below(request->root, path);

		if (below && is_folder(path))
			walk(&search, below);
		else if (below)
			add_file(&search, below);
	}
	return search.files;
}
