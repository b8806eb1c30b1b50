#include "format/texttest/written_files.h"

#include "base/ascii.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/map.h"
#include "base/path.h"
#include "base/utf8.h"
#include "base/write.h"
#include "config/glob.h"
#include "format/texttest/checks/sandbox.h"
#include "process/environment.h"

enum { MAX_FILES = 50, MAX_MEGABYTES = 16, MAX_STEM = 100 };

struct search {
	struct written_files *files;
	const struct new_test *test;
	const char *sandbox;
	struct map stems; /* in lower case, since a config does not tell cases apart */
	struct arena *arena;
};

/* A copy has the time of its source until it is written, even with the same content. */
static bool is_untouched_input(const struct search *search, const char *name,
			       const struct stat *now)
{
	const struct new_test *test = search->test;
	struct stat source;

	for (size_t i = 0; i < test->data_names.len; i++) {
		const char *below = path_below(test->data_names.items[i], name);

		if (below)
			return stat(path_join(search->arena, test->data_sources.items[i], below),
				    &source) == 0 &&
			       is_unchanged(&source, now);
	}
	return false;
}

/* "result_csv" for result.csv.  None of the stems that define a test has that form. */
static const char *new_stem(struct search *search, const char *name)
{
	struct arena *arena = search->arena;
	char *plain = arena_string(arena, (struct slice){ name, strnlen(name, MAX_STEM) });

	for (char *byte = plain; *byte; byte++)
		if (!is_name_character(*byte))
			*byte = '_';
	const char *stem = strchr(name, '.') && !slice_ends_with(slice_of(plain), "_options") ?
				   plain :
				   arena_printf(arena, "%s_file", plain);

	for (unsigned count = 2; !map_add(arena, &search->stems, slice_of(lower_case(arena, stem)));
	     count++)
		stem = arena_printf(arena, "%s_%u", plain, count);
	return stem;
}

static const char *why_not_compared(const struct search *search, const char *name,
				    const struct stat *about)
{
	if (!S_ISREG(about->st_mode))
		return "it is no regular file";
	if (strpbrk(name, "\r\n") || strstr(name, "{CLEAR") ||
	    trim(slice_of(name)).len != strlen(name))
		return "a config file cannot name it";
	if (about->st_size > (off_t)MAX_MEGABYTES << 20)
		return arena_printf(search->arena, "it has more than %d MB", MAX_MEGABYTES);
	if (search->stems.len >= MAX_FILES)
		return arena_printf(search->arena, "%d files are compared already", MAX_FILES);
	return NULL;
}

static void add_file(struct search *search, const char *name)
{
	const bool is_result =
		!strchr(name, '/') && is_result_name(name, search->test->application);
	struct written_file file = { name };
	struct stat about;

	if (stat(path_join(search->arena, search->sandbox, name), &about) < 0)
		return;
	const bool is_untouched = is_untouched_input(search, name, &about);

	if (is_result && is_untouched)
		strings_add(search->arena, &search->files->untouched,
			    arena_string(search->arena, slice_between(name, strrchr(name, '.'))));
	if (is_result || is_untouched || S_ISDIR(about.st_mode) ||
	    glob_any_matches(&search->test->collated, name))
		return;
	file.reason = why_not_compared(search, name, &about);
	file.stem = file.reason ? NULL : new_stem(search, name);
	VEC_PUSH(search->arena, search->files, file);
}

static int search_folder(struct search *search, const char *folder, struct error *err)
{
	struct entries entries;

	if (folder_list(&entries, path_join(search->arena, search->sandbox, folder), search->arena,
			err) < 0)
		return -1;
	for (size_t i = 0; i < entries.len; i++) {
		const struct entry *entry = &entries.items[i];
		const char *name = path_join(search->arena, folder, entry->name);

		if (*entry->name == '.' || strcmp(entry->name, "__pycache__") == 0 ||
		    strcmp(name, FRAMEWORK_FOLDER) == 0)
			continue;
		if (entry->kind != ENTRY_FOLDER)
			add_file(search, name);
		else if (search_folder(search, name, err) < 0)
			return -1;
	}
	return 0;
}

int written_files_find(struct written_files *out, const struct new_test *test, const char *sandbox,
		       struct arena *arena, struct error *err)
{
	*out = (struct written_files){ 0 };
	return search_folder(&(struct search){ out, test, sandbox, .arena = arena }, "", err);
}

int written_files_store(const struct written_files *files, const struct new_test *test,
			struct arena *arena, struct error *err)
{
	const char *heading = "[collate_file]\n";
	struct buffer text = { 0 };

	buffer_add_string(&text, test->config);
	for (size_t i = 0; i < files->untouched.len; i++)
		buffer_printf(&text, "discard_file:%s\n",
			      environment_literal(arena, files->untouched.items[i]));
	for (size_t i = 0; i < files->len; i++) {
		if (!files->items[i].stem)
			continue;
		buffer_printf(
			&text, "%s%s:%s\n", heading, files->items[i].stem,
			environment_literal(arena, glob_literal(arena, files->items[i].name)));
		heading = "";
	}
	const struct slice config = buffer_finish(&text, arena);

	return config.len > 0 ? file_replace(test->config_file, config, err) :
				tree_remove(test->config_file, err);
}
