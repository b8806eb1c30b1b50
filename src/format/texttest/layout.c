#include "format/texttest/layout.h"

#include <strings.h>

#include "base/file.h"
#include "base/path.h"

int layout_listed(struct map *out, const struct listing *listing, struct arena *arena,
		  struct error *err)
{
	const struct entries files = listing_starting_with(listing, "testsuite");

	for (size_t i = 0; i < files.len; i++) {
		struct definition_lines lines;

		if (files.items[i].kind == ENTRY_FOLDER)
			continue;
		if (definition_read(&lines, path_join(arena, listing->folder, files.items[i].name),
				    arena, err) < 0)
			return -1;
		for (size_t j = 0; j < lines.len; j++) {
			const char *name = path_clean(arena, lines.items[j].text);

			map_add(arena, out, (struct slice){ name, strcspn(name, "/") });
		}
	}
	return 0;
}

bool layout_is_test_folder(const char *folder, const char *application, struct arena *arena)
{
	struct entries entries = { 0 };
	struct error ignored;

	folder_list(&entries, folder, arena, &ignored);
	for (size_t i = 0; i < entries.len; i++) {
		const char *dot = strchr(entries.items[i].name, '.');

		if (dot && dot != entries.items[i].name && entries.items[i].kind != ENTRY_FOLDER &&
		    extensions_after(dot + 1, application))
			return true;
	}
	return false;
}

/* The stem as it must be spelt.  Any other is the user's to choose. */
static struct slice proper_stem(struct slice stem)
{
	static const char *const stems[] = { "config", "testsuite", "options", "environment",
					     "knownbugs" };

	for (size_t i = 0; i < ARRAY_LEN(stems); i++)
		if (slice_is_any_case(stem, stems[i]))
			return slice_of(stems[i]);
	return stem;
}

/* Whether `typed` is an application of its own, with its own list of tests. */
static bool is_other_application(const struct application *application, struct slice typed,
				 struct arena *arena)
{
	const char *folder = application->folder;

	return !slice_is(typed, application->name) &&
	       file_exists(arena_printf(arena, "%s/config.%.*s", folder, SLICE_ARG(typed))) &&
	       file_exists(arena_printf(arena, "%s/testsuite.%.*s", folder, SLICE_ARG(typed)));
}

int layout_check_case(const struct listing *listing, const struct application *application,
		      struct arena *arena, struct error *err)
{
	const size_t len = strlen(application->name);

	for (size_t i = 0; i < listing->entries.len; i++) {
		const char *name = listing->entries.items[i].name, *dot = strchr(name, '.');

		if (!dot || dot == name || listing->entries.items[i].kind == ENTRY_FOLDER ||
		    strncasecmp(dot + 1, application->name, len) != 0 ||
		    (dot[len + 1] && dot[len + 1] != '.'))
			continue;
		const struct slice stem = proper_stem(slice_between(name, dot));
		const struct slice typed = { dot + 1, len };

		if ((slice_equal(stem, slice_between(name, dot)) &&
		     slice_is(typed, application->name)) ||
		    is_other_application(application, typed, arena))
			continue;
		return error_set(err, IN_FILE(path_join(arena, listing->folder, name)),
				 "letter case counts in this name; did you mean '%.*s.%s%s'?",
				 SLICE_ARG(stem), application->name, slice_end(typed));
	}
	return 0;
}
