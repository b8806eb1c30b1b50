#include "format/suite.h"

#include "base/file.h"
#include "base/path.h"
#include "base/suggest.h"
#include "config/ini.h"
#include "format/search.h"
#include "format/texttest/flags.h"

/* TextTest's comes first, since it claims the folders in which the others are not sought. */
const struct suite_format *const suite_formats[] = { &texttest_format, &check_format,
						     &workflow_format, &case_list_format, NULL };

bool suite_is_root(struct arena *arena, const char *folder)
{
	return file_exists(path_join(arena, folder, INI_NAME)) || texttest_is_home(arena, folder);
}

const char *suite_find_root(struct arena *arena, const char *path)
{
	const char *start = path_absolute(arena, path);

	if (!is_folder(start))
		start = path_folder(arena, start);
	for (const char *folder = start;; folder = path_folder(arena, folder)) {
		if (file_exists(path_join(arena, folder, INI_NAME)))
			return folder;
		if (texttest_is_home(arena, folder))
			return texttest_home_is_above(arena, folder) ? path_folder(arena, folder) :
								       folder;
		if (strcmp(folder, "/") == 0 || strcmp(folder, ".") == 0)
			return start;
	}
}

static int check_format_name(const struct suite_request *request, const char *name,
			     struct arena *arena, struct error *err)
{
	struct suggestion suggestion = { .typed = name };
	struct strings names = { 0 };

	for (const struct suite_format *const *format = suite_formats; *format; format++) {
		strings_add(arena, &names, (*format)->name);
		suggestion_offer(&suggestion, (*format)->name);
	}
	if (strings_contain(&names, name))
		return 0;
	return ini_error(err, request->settings, "run", "formats", "'%s' is none of %s%s", name,
			 strings_join(arena, &names, ", "), suggestion_text(arena, &suggestion));
}

static bool is_wanted(const struct suite_request *request, const struct strings *names,
		      const struct suite_format *format)
{
	if (request->texttest && request->texttest->selects_tests && format != &texttest_format)
		return false;
	if (request->has_list_folder && format != &case_list_format)
		return false;
	return names->len == 0 || strings_contain(names, format->name);
}

static int load_formats(struct suite *suite, const struct suite_request *request,
			const struct strings *names, struct error *err)
{
	struct strings found = { 0 };
	bool has_searched = false;

	for (const struct suite_format *const *each = suite_formats; *each; each++) {
		const struct suite_format *format = *each;
		struct strings files = { 0 };

		if (!is_wanted(request, names, format))
			continue;
		if (format->owns && !has_searched) {
			found = suite_search(suite, request);
			has_searched = true;
		}
		for (size_t i = 0; format->owns && i < found.len; i++)
			if (format->owns(request, found.items[i]))
				strings_add(suite->arena, &files, found.items[i]);
		if ((!format->owns || files.len > 0) &&
		    format->load(suite, request, &files, err) < 0)
			return -1;
	}
	return 0;
}

static int check_ids(const struct suite *suite, struct error *err)
{
	struct arena *arena = arena_new();
	struct map by_id = { 0 };
	int status = 0;

	for (size_t i = 0; status == 0 && i < suite->cases.len; i++) {
		const struct test_case *test = suite->cases.items[i];

		if (!map_add(arena, &by_id, slice_of(test->id)))
			status = error_set(err, test->at, "another test has the id '%s' too",
					   test->id);
	}
	arena_free(arena);
	return status;
}

int suite_load(struct suite *out, const struct suite_request *request, struct arena *arena,
	       struct error *err)
{
	const char *listed = ini_text(request->settings, "run", "formats");
	const struct strings names = strings_split(arena, listed ? listed : "", " \t,");

	*out = (struct suite){ .arena = arena };
	for (size_t i = 0; i < names.len; i++)
		if (check_format_name(request, names.items[i], arena, err) < 0)
			return -1;
	return load_formats(out, request, &names, err) < 0 ? -1 : check_ids(out, err);
}
