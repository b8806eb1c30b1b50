#include "format/texttest/homes.h"

#include <stdlib.h>
#include <strings.h>

#include "base/file.h"
#include "base/path.h"
#include "base/utf8.h"

/* In a root with more subfolders, those that are its tests are not searched for applications. */
enum { MAX_SEARCHED_TESTS = 500 };

static bool reads_like_config(const char *path, struct arena *arena)
{
	static const char *const keys[] = { "executable:", "binary:", "import_config_file:",
					    "config_module:" };
	struct definition_lines lines;
	struct error ignored;

	if (definition_read(&lines, path, arena, &ignored) < 0)
		return false;
	for (size_t i = 0; i < lines.len; i++)
		for (size_t j = 0; j < ARRAY_LEN(keys); j++)
			if (slice_starts_with(slice_of(lines.items[i].text), keys[j]) &&
			    lines.items[i].text[strlen(keys[j])] > ' ')
				return true;
	return false;
}

/* Add those whose config file has the wrong letter case, so that loading them says so. */
static void add_miscased(struct strings *names, const struct listing *listing, struct arena *arena)
{
	const struct entries lists = listing_starting_with(listing, "testsuite");

	for (size_t i = 0; i < lists.len; i++) {
		const char *extension = extensions_after(lists.items[i].name, "testsuite");

		if (!extension || !*extension || strchr(extension + 1, '.') ||
		    strings_contain(names, extension + 1))
			continue;
		const char *config = arena_printf(arena, "config%s", extension);

		for (size_t j = 0; j < listing->entries.len; j++)
			if (strcasecmp(listing->entries.items[j].name, config) == 0 &&
			    !strings_contain(names,
					     strchr(listing->entries.items[j].name, '.') + 1))
				strings_add(arena, names, extension + 1);
	}
}

/* The applications that have a config file here.  Other tools' config.h and config.yml do not
 * count. */
static struct strings names_in(const struct listing *listing, struct arena *arena)
{
	const struct entries files = listing_starting_with(listing, "config");
	struct strings names = { 0 };

	for (size_t i = 0; i < files.len; i++) {
		const char *file = files.items[i].name,
			   *extension = extensions_after(file, "config");

		if (!extension || strlen(extension) < 2 || strchr(extension + 1, '.') ||
		    slice_ends_with(slice_of(file), "~") || files.items[i].kind == ENTRY_FOLDER)
			continue;
		if (listing_has(listing, "testsuite", extension + 1) ||
		    reads_like_config(path_join(arena, listing->folder, file), arena))
			strings_add(arena, &names, extension + 1);
	}
	add_miscased(&names, listing, arena);
	return names;
}

bool texttest_is_home(struct arena *arena, const char *folder)
{
	struct file_cache files = { .arena = arena };
	const struct listing *own, *above;
	struct error ignored;

	if (cache_listing(&own, &files, folder, &ignored) < 0)
		return false;
	const struct strings names = names_in(own, arena);

	for (size_t i = 0; i < names.len; i++) {
		const char *parent = path_folder(arena, folder);

		if (strcmp(parent, folder) == 0 ||
		    cache_listing(&above, &files, parent, &ignored) < 0 ||
		    !listing_has(above, "testsuite", names.items[i]))
			return true;
	}
	return false;
}

/* The first name in a path that starts with the variable TEXTTEST_HOME, or NULL. */
static const char *name_in_home(const char *line, struct arena *arena)
{
	static const char *const spellings[] = { "${TEXTTEST_HOME}/", "$TEXTTEST_HOME/" };

	for (size_t i = 0; i < ARRAY_LEN(spellings); i++) {
		const char *found = strstr(line, spellings[i]);

		if (!found)
			continue;
		found += strlen(spellings[i]);
		return arena_string(arena, (struct slice){ found, strcspn(found, "/ ") });
	}
	return NULL;
}

bool texttest_home_is_above(struct arena *arena, const char *folder)
{
	const char *above = path_folder(arena, folder), *given = getenv("TEXTTEST_HOME");
	struct file_cache files = { .arena = arena };
	const struct listing *own;
	struct error ignored;
	bool is_named = false;

	if (cache_listing(&own, &files, folder, &ignored) < 0)
		return false;
	if (given && *given && strcmp(path_absolute(arena, given), above) == 0)
		return true;
	const struct strings names = names_in(own, arena);

	for (size_t i = 0; i < names.len; i++) {
		struct definition_lines lines = { 0 };

		definition_read(&lines, arena_printf(arena, "%s/config.%s", folder, names.items[i]),
				arena, &ignored);
		for (size_t j = 0; j < lines.len; j++) {
			const char *name = name_in_home(lines.items[j].text, arena);

			if (name && file_exists(path_join(arena, folder, name)))
				return false;
			is_named |= name && file_exists(path_join(arena, above, name));
		}
	}
	return is_named;
}

const struct application_home *homes_find(const struct application_homes *homes, const char *name)
{
	for (size_t i = 0; i < homes->len; i++)
		if (strcmp(homes->items[i].name, name) == 0)
			return &homes->items[i];
	return NULL;
}

static void add_homes(struct application_homes *homes, const struct listing *listing,
		      struct arena *arena)
{
	const struct strings names = names_in(listing, arena);

	for (size_t i = 0; i < names.len; i++)
		if (!homes_find(homes, names.items[i]))
			VEC_PUSH(arena, homes,
				 (struct application_home){ names.items[i], listing->folder });
}

static struct map listed_tests(struct site *site, const struct listing *root)
{
	const struct entries files = listing_starting_with(root, "testsuite");
	struct map names = { 0 };

	for (size_t i = 0; i < files.len; i++) {
		const char *path = path_join(site->arena, root->folder, files.items[i].name);
		const struct definition_lines *lines;
		struct error reported_later;

		if (cache_definition(&lines, &site->files, path, &reported_later) < 0)
			continue;
		for (size_t j = 0; j < lines->len; j++)
			map_add(site->arena, &names, slice_of(lines->items[j].text));
	}
	return names;
}

static void add_homes_below(struct application_homes *homes, struct site *site,
			    const struct listing *root)
{
	const struct map tests = root->entries.len > MAX_SEARCHED_TESTS ? listed_tests(site, root) :
									  (struct map){ 0 };

	for (size_t i = 0; i < root->entries.len; i++) {
		const struct entry *entry = &root->entries.items[i];
		const struct listing *listing;
		struct error err;

		if (entry->kind == ENTRY_FILE || map_get(&tests, slice_of(entry->name)))
			continue;
		if (cache_listing(&listing, &site->files,
				  path_join(site->arena, root->folder, entry->name), &err) < 0)
			site_warn(site, NOWHERE, "%s", err.message);
		else
			add_homes(homes, listing, site->arena);
	}
}

static int by_name(const void *a, const void *b)
{
	return strcmp(((const struct application_home *)a)->name,
		      ((const struct application_home *)b)->name);
}

int homes_discover(struct application_homes *out, struct site *site, struct error *err)
{
	struct listings roots = { 0 };

	*out = (struct application_homes){ 0 };
	for (size_t i = 0; i < site->roots.len; i++) {
		const struct listing *root;

		if (cache_listing(&root, &site->files, site->roots.items[i], err) < 0)
			return -1;
		VEC_PUSH(site->arena, &roots, root);
		add_homes(out, root, site->arena);
	}
	for (size_t i = 0; i < roots.len; i++)
		add_homes_below(out, site, roots.items[i]);
	if (out->len > 1)
		qsort(out->items, out->len, sizeof(*out->items), by_name);
	return 0;
}
