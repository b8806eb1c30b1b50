#include "format/suite.h"

#include <assert.h>

#include "approve/settings_edit.h"
#include "base/ascii.h"
#include "base/file.h"
#include "base/path.h"
#include "base/suggest.h"
#include "compare/settings.h"
#include "config/ini.h"
#include "format/plain/settings.h"
#include "format/rules_file.h"
#include "format/search.h"
#include "format/texttest/flags.h"

/* TextTest's comes first, since it claims the folders in which the others are not sought. */
const struct suite_format *const suite_formats[] = { &texttest_format,	&plain_format,
						     &check_format,	&workflow_format,
						     &case_list_format, NULL };

const struct suite_format *suite_format_named(const char *name)
{
	static const struct suite_format unknown = { .name = "" };

	for (const struct suite_format *const *format = suite_formats; *format; format++)
		if (strcmp((*format)->name, name) == 0)
			return *format;
	return &unknown;
}

int suite_list_standards(struct outputs *out, struct trial *trial, struct error *err)
{
	const struct test_case *test = trial->test;
	const struct suite_format *format = suite_format_named(test->format);
	struct run_context *run = ARENA_NEW(trial->arena, struct run_context);

	if (test->broken_reason)
		return error_set(err, NOWHERE, "%s", test->broken_reason);
	*run = *trial->run;
	run->directory = "/nonexistent";
	trial->run = run;
	trial->sandbox =
		path_join(trial->arena, run->directory, test->sandbox ? test->sandbox : "");
	return format->list_standards && !test->skip_reason ?
		       format->list_standards(out, trial, err) :
		       0;
}

struct setting_place suite_place_of(const struct test_case *test, const struct output *output,
				    const char *root, struct arena *arena)
{
	const struct suite_format *format = suite_format_named(test->format);

	if (format->place_of)
		return format->place_of(test, output, root, arena);
	return format->reads_rules_file ? rules_file_place(output, arena) :
					  (struct setting_place){ 0 };
}

static bool is_set_in(const struct setting *setting, const char *file)
{
	return setting->text && setting->at.file && file && strcmp(setting->at.file, file) == 0;
}

struct setting_place suite_editable_place_of(const struct test_case *test,
					     const struct output *output, const char *root,
					     struct arena *arena)
{
	const struct setting_place place = suite_place_of(test, output, root, arena);

	if (place_is_editable(&place) || !suite_format_named(test->format)->reads_rules_file ||
	    is_set_in(&output->spec.absolute, test->at.file) ||
	    is_set_in(&output->spec.relative, test->at.file))
		return place;
	return rules_file_place(output, arena);
}

const char *suite_target_of(const struct test_case *test)
{
	const struct suite_format *format = suite_format_named(test->format);

	return format->target_of ? format->target_of(test->id) : NULL;
}

int suite_check_keys(const struct ini *settings, struct arena *arena, struct error *err)
{
	for (const struct suite_format *const *format = suite_formats; *format; format++)
		if ((*format)->check_keys && (*format)->check_keys(settings, arena, err) < 0)
			return -1;
	return 0;
}

struct strings suite_target_names(const struct ini *settings, struct arena *arena)
{
	struct strings all = { 0 };

	for (const struct suite_format *const *format = suite_formats; *format; format++)
		if ((*format)->target_names) {
			const struct strings own = (*format)->target_names(settings, arena);

			strings_extend(arena, &all, &own);
		}
	return all;
}

int suite_print_unlisted(FILE *out, const struct suite_request *request, struct arena *arena,
			 struct error *err)
{
	int worst = 0;

	for (const struct suite_format *const *format = suite_formats; *format; format++)
		if ((*format)->print_unlisted) {
			const int status = (*format)->print_unlisted(out, request, arena, err);

			if (status < 0)
				return -1;
			worst = MAX(worst, status);
		}
	return worst;
}

int suite_report(const struct finished_run *run, struct error *err)
{
	for (const struct suite_format *const *format = suite_formats; *format; format++)
		if ((*format)->report && (*format)->report(run, err) < 0)
			return -1;
	return 0;
}

int suite_after_run(const struct finished_run *run, struct error *err)
{
	for (const struct suite_format *const *format = suite_formats; *format; format++)
		if ((*format)->after_run && (*format)->after_run(run, err) < 0)
			return -1;
	return 0;
}

/* The root that the files in `folder` imply, or NULL. */
static const char *root_marked_in(struct arena *arena, const char *folder)
{
	const char *root = NULL;

	if (file_exists(path_join(arena, folder, INI_NAME)) ||
	    file_exists(path_join(arena, folder, RULES_FILE_NAME)))
		return folder;
	for (const struct suite_format *const *format = suite_formats; *format && !root; format++)
		root = (*format)->root_of ? (*format)->root_of(arena, folder) : NULL;
	return root;
}

bool suite_is_root(struct arena *arena, const char *folder)
{
	return root_marked_in(arena, folder) != NULL;
}

const char *suite_find_root(struct arena *arena, const char *path)
{
	const char *start = path_absolute(arena, path);

	if (!is_folder(start))
		start = path_folder(arena, start);
	for (const char *folder = start;; folder = path_folder(arena, folder)) {
		const char *root = root_marked_in(arena, folder);

		assert(folder);
		if (root)
			return root;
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
	for (const struct suite_format *const *other = suite_formats; *other; other++)
		if (*other != format && (*other)->excludes_others &&
		    (*other)->excludes_others(request))
			return false;
	return names->len == 0 || strings_contain(names, format->name);
}

static bool has_only_commands(const char *root, struct arena *arena)
{
	const struct config *rules;
	struct error unread;

	if (rules_file_load(&rules, root, arena, &unread) < 0)
		return false;
	const struct strings keys = config_keys(rules, arena);

	return keys.len == 1 && strcmp(keys.items[0], THROUGH_KEY) == 0;
}

static void watch_rules_file(struct suite *suite, const struct suite_request *request)
{
	const char *path = path_join(suite->arena, request->root, RULES_FILE_NAME);
	struct watched_config rules = { .folder = request->root,
					.is_partial = request->paths.len > 0 };
	struct error reported_by_the_tests;
	bool is_read = false;

	if (!file_exists(path))
		return;
	for (const struct suite_format *const *format = suite_formats; *format; format++)
		rules.is_partial |=
			(*format)->excludes_others && (*format)->excludes_others(request);
	const bool is_only_commands = has_only_commands(request->root, suite->arena);

	for (size_t i = 0; !is_read && i < suite->cases.len; i++) {
		const struct suite_format *format =
			suite_format_named(suite->cases.items[i]->format);

		is_read = format->reads_rules_file ||
			  (format->reads_only_commands && is_only_commands);
	}
	if (!is_read && !rules.is_partial && suite->cases.len > 0)
		strings_add(suite->arena, &suite->problems,
			    arena_printf(suite->arena,
					 "%s: no test here is of a format that reads this file",
					 path));
	if (is_read && rules_file_load(&rules.config, request->root, suite->arena,
				       &reported_by_the_tests) == 0)
		VEC_PUSH(suite->arena, &suite->watched, rules);
}

static bool has_sections(const struct ini *ini, const char *prefix, struct arena *arena)
{
	return ini_sections(ini, prefix, arena).len > 0;
}

/* Whether a ttkit.rules or ttkit.ini below the root would decide something about a test. */
static bool would_decide(const char *path, const struct suite_format *format, struct arena *arena)
{
	const struct ini *ini;
	struct error unread;

	if (strcmp(path_base(path), RULES_FILE_NAME) == 0)
		return format->reads_rules_file;
	ini_load(&ini, path, arena, &unread);
	return ini_text(ini, "run", "timeout") || has_sections(ini, format->name, arena) ||
	       (format->own_sections && has_sections(ini, format->own_sections, arena));
}

/* Only the root's settings are read, so these must not seem to be in force. */
static void name_inner_settings(struct suite *suite, const char *root, const char *file)
{
	struct arena *arena = suite->arena;
	const char *path = path_join(arena, root, file), *folder = path_folder(arena, path);
	const struct suite_format *last = NULL;
	const struct ini *ini;
	struct error unread;

	for (size_t i = 0; i < suite->cases.len; i++) {
		const struct test_case *test = suite->cases.items[i];
		const struct suite_format *format = suite_format_named(test->format);
		const char *below =
			format != last && test->at.file ?
				path_below(folder, path_join(arena, root, test->at.file)) :
				NULL;

		if (!below || !*below)
			continue;
		last = format;
		if (!would_decide(path, format, arena))
			continue;
		strings_add(
			arena, &suite->problems,
			arena_printf(
				arena,
				"%s: is not read for %s, since it is below the root; run that folder apart, and exclude it here",
				path, test->id));
		return;
	}
	if (strcmp(path_base(path), INI_NAME) == 0 && ini_load(&ini, path, arena, &unread) == 0 &&
	    has_sections(ini, TESTS_PREFIX, arena))
		strings_add(
			arena, &suite->problems,
			arena_printf(
				arena,
				"%s: is another suite, whose tests are not run from here; run that folder apart, and exclude it here",
				path));
}

static bool is_inner_settings(const char *file)
{
	const char *name = path_base(file);

	return name != file && (strcmp(name, INI_NAME) == 0 || strcmp(name, RULES_FILE_NAME) == 0);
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
	/* The tests that ttkit.ini lists need no search, but another ttkit.ini may list more. */
	if (!has_searched && has_sections(request->settings, TESTS_PREFIX, suite->arena))
		found = suite_search(suite, request);
	for (size_t i = 0; i < found.len; i++)
		if (is_inner_settings(found.items[i]))
			name_inner_settings(suite, request->root, found.items[i]);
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
	const struct strings names =
		strings_split(arena, lower_case(arena, listed ? listed : ""), " \t,");

	*out = (struct suite){ .arena = arena, .request = *request };
	for (size_t i = 0; i < names.len; i++)
		if (check_format_name(request, names.items[i], arena, err) < 0)
			return -1;
	if (load_formats(out, request, &names, err) < 0)
		return -1;
	watch_rules_file(out, request);
	return check_ids(out, err);
}

int suite_load_whole(struct suite *out, const struct suite *part, struct arena *arena,
		     struct error *err)
{
	struct suite_request *request = ARENA_NEW(arena, struct suite_request);

	*request = part->request;
	request->paths = (struct strings){ 0 };
	request->runs_nothing = true;
	if (request->texttest)
		request->texttest = texttest_flags_choosing_all(request->texttest, arena);
	return suite_load(out, request, arena, err);
}
