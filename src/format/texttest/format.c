#include "format/texttest/discover.h"
#include "format/texttest/tree.h"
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

static void set_wishes(struct run_wishes *wishes, const struct site *site,
		       const struct applications *applications)
{
	const struct texttest_flags *flags = &site->flags;

	wishes->label = run_label(site);
	wishes->keep_sandboxes = flags->keep_sandboxes ? strcmp(flags->keep_sandboxes, "0") != 0 :
							 flags->batch != NULL;
	wishes->keep_outputs = flags->rewrite_passed && !flags->batch;
	wishes->one_at_a_time = flags->one_at_a_time;
	wishes->stop_at_failure = flags->stop;
	if (applications->len > 0)
		wishes->history_folder = environment_get(&applications->items[0]->environment,
							 slice_of("TEXTTEST_TMP"));
}

static int load(struct suite *suite, const struct suite_request *request,
		const struct strings *files, struct error *err)
{
	struct site *site = site_new(request, suite->arena);
	struct applications *applications = ARENA_NEW(suite->arena, struct applications);

	(void)files;
	if (discover_applications(applications, &suite->problems, site, &request->paths, err) < 0)
		return -1;
	suite->texttest = applications;
	set_wishes(&suite->wishes, site, applications);
	for (size_t i = 0; i < applications->len; i++) {
		const struct application *application = applications->items[i];
		struct selection selection;

		if (selection_build(&selection, application, &request->paths, err) < 0 ||
		    tree_add_cases(suite, application, &selection, err) < 0)
			strings_add(suite->arena, &suite->problems,
				    arena_printf(suite->arena,
						 "%s; so the application '%s' cannot run",
						 err->message, application->label));
	}
	return 0;
}

const struct suite_format texttest_format = { .name = "texttest", .load = load };
