/* format.c: TextTest suites as a test format. */
#include "base/file.h"
#include "base/path.h"
#include "format/texttest/discover.h"
#include "format/texttest/hooks.h"
#include "format/texttest/settings.h"
#include "format/texttest/standards.h"
#include "format/texttest/tree.h"
#include "format/texttest/variables.h"
#include "process/environment.h"

/* LABEL[.VERSIONS], which {INTERNAL writedir} expects the name of the run's folder
 * to start with. */
static const char *run_label(const struct site *site)
{
	const struct texttest_flags *flags = &site->flags;
	struct arena *arena = site->arena;
	const char *label = flags->batch ? site->session : "console";
	const struct strings versions =
		strings_split(arena, flags->versions ? flags->versions : "", ", ");

	if (flags->applications && !strchr(flags->applications, ','))
		label = flags->applications;
	if (versions.len > 0)
		label = arena_printf(arena, "%s.%s", label, strings_join(arena, &versions, "++"));
	const struct strings without_slashes = strings_split(arena, label, "/");

	return strings_join(arena, &without_slashes, "_");
}

static void set_preferences(struct run_preferences *preferences, const struct site *site,
			    const struct applications *applications)
{
	const struct texttest_flags *flags = &site->flags;

	preferences->label = run_label(site);
	preferences->keep_sandboxes = flags->keep_sandboxes ?
					      strcmp(flags->keep_sandboxes, "0") != 0 :
					      flags->batch != NULL;
	preferences->keep_outputs = flags->rewrite_passed && !flags->batch;
	preferences->one_at_a_time = flags->one_at_a_time;
	preferences->stop_at_failure = flags->stop;
	if (applications->len > 0)
		preferences->history_folder = environment_get(&applications->items[0]->environment,
							      slice_of("TEXTTEST_TMP"));
}

/* In most runners -v means "verbose", so what follows it may have been meant as a test. */
static int check_versions(const struct application *application, const struct tree_report *report,
			  bool has_seen_all, struct error *err)
{
	struct site *site = application->site;
	const struct versions *versions = &application->versions;
	const struct strings typed =
		strings_split(site->arena, site->flags.versions ? site->flags.versions : "", "., ");

	for (size_t i = 0; i < versions->count; i++) {
		const char *name = versions->names[i];

		if (!strings_contain(&typed, name) || (report->used_versions >> i & 1))
			continue;
		if (strings_contain(&report->named_like_versions, name))
			return error_set(
				err, NOWHERE,
				"-v takes a version, and no file has the version '%s'; to choose the test, use -t %s",
				name, name);
		if (has_seen_all && !site->session)
			site_warn(site, NOWHERE, "no file of %s has the version '%s'",
				  application->name, name);
	}
	return 0;
}

/* Returns -1 only if the whole request is wrong. */
static int add_cases(struct suite *suite, const struct application *application,
		     struct tree_report *report, struct error *err)
{
	struct selection selection;

	report->used_versions = 0;
	report->named_like_versions.len = 0;
	if (selection_build(&selection, application, &report->paths, err) == 0 &&
	    tree_add_cases(suite, application, &selection, report, err) == 0)
		return check_versions(application, report, selection.len == 0, err);
	strings_add(suite->arena, &suite->problems,
		    arena_printf(suite->arena, "%s; so the application '%s' cannot run",
				 err->message, application->label));
	return 0;
}

static int load(struct suite *suite, const struct suite_request *request,
		const struct strings *files, struct error *err)
{
	struct site *site = site_new(request, suite->arena);
	struct applications *applications = ARENA_NEW(suite->arena, struct applications);
	struct tree_report report = { request->paths };

	(void)files;
	if (discover_applications(applications, &suite->problems, site, &request->paths, err) < 0)
		return -1;
	map_put(suite->arena, &suite->own_data, slice_of(texttest_format.name), applications);
	set_preferences(&suite->preferences, site, applications);
	for (size_t i = 0; i < applications->len; i++)
		if (add_cases(suite, applications->items[i], &report, err) < 0)
			return -1;
	return selection_report_unmatched(suite, &site->flags, err);
}

static bool excludes_others(const struct suite_request *request)
{
	return request->texttest && request->texttest->selects_tests;
}

static const char *root_of(struct arena *arena, const char *folder)
{
	if (!texttest_is_home(arena, folder))
		return NULL;
	return texttest_home_is_above(arena, folder) ? path_folder(arena, folder) : folder;
}

static int list_standards(struct outputs *out, struct trial *trial, struct error *err)
{
	struct scope *scope = ARENA_NEW(trial->arena, struct scope);

	if (scope_open(scope, trial->test->source, trial->arena, err) < 0 ||
	    variables_apply(scope, NULL, NULL, err) < 0)
		return -1;
	const struct result_set *set = standards_of(scope);

	for (size_t i = 0; i < set->standards.len; i++) {
		struct output *output = ARENA_NEW(trial->arena, struct output);
		struct slice text;

		output->name = set->standards.items[i].stem;
		output->standard = set->standards.items[i].path;
		if (set->describe(set->context, output, err) < 0 ||
		    file_view(&text, output->standard, trial->arena, err) < 0)
			return -1;
		if (!slice_starts_with(text, ABSENCE_MARKER))
			VEC_PUSH(trial->arena, out, output);
	}
	return 0;
}

static const char *config_of(const struct node *node, const char *root, struct arena *arena)
{
	const char *file = path_join(arena, path_join(arena, node->application->folder, node->path),
				     arena_printf(arena, "config.%s", node->application->name));

	return path_relative(arena, root, path_clean(arena, file));
}

/* The application's config, unless one further down would overrule it. */
static struct setting_place place_of(const struct test_case *test, const struct output *output,
				     const char *root, struct arena *arena)
{
	const struct node *node = test->source;

	while (node->parent && !node_sets_comparison(node))
		node = node->parent;
	return (struct setting_place){ &config_syntax, output->name, config_of(node, root, arena),
				       .own_where = config_of(test->source, root, arena) };
}

const struct suite_format texttest_format = {
	.name = "texttest",
	.load = load,
	.excludes_others = excludes_others,
	.root_of = root_of,
	.list_standards = list_standards,
	.list_unattached = texttest_list_unattached,
	.place_of = place_of,
	.after_run = texttest_after_run,
	.has_test_folders = true,
};
