#include "format/texttest/discover.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"
#include "base/suggest.h"
#include "base/utf8.h"
#include "format/texttest/command.h"
#include "format/texttest/homes.h"
#include "format/texttest/hooks.h"

struct discovery {
	struct site *site;
	struct applications *applications;
	struct strings *problems;
	struct map labels; /* of those that were tried */
};

/* A version that the batch session does not run, or NULL. */
static const char *unregistered_version(const struct application *application)
{
	const struct strings allowed = application_batch_list(application, "batch_version");

	if (strcmp(application_batch_setting(application, "batch_use_version_filtering", ""),
		   "true") != 0)
		return NULL;
	for (size_t i = 0; i < application->requested.len; i++) {
		const char *version = application->requested.items[i];

		if (!strings_contain(&allowed, version) &&
		    !slice_starts_with(slice_of(version), "copy_"))
			return version;
	}
	return NULL;
}

static struct strings extra_versions(const struct application *application)
{
	struct arena *arena = application->site->arena;
	const struct strings of_session =
		application_batch_list(application, "batch_extra_version");
	struct strings extras =
		config_expand_all(arena, &application->environment,
				  config_list(application->top.config, "extra_version"));

	strings_extend(arena, &extras, &of_session);
	for (size_t i = 0; i < extras.len; i++)
		if (strings_contain(&application->requested, extras.items[i]))
			return (struct strings){ 0 };
	return extras;
}

/* The extra versions of an application that cannot run do not run either. */
static void discard_reports(const struct application *rejected)
{
	struct site *site = rejected->site;
	const struct strings extras = extra_versions(rejected);

	texttest_discard_junit(rejected);
	for (size_t i = 0; site->flags.batch && i < extras.len; i++) {
		const struct strings added = strings_split(site->arena, extras.items[i], ".");
		struct strings requested = { 0 };
		struct application *extra;
		struct error ignored;

		strings_extend(site->arena, &requested, &rejected->requested);
		strings_extend(site->arena, &requested, &added);
		application_load(&extra, site, rejected->folder, rejected->name, requested,
				 &ignored);
		texttest_discard_junit(extra);
	}
}

/* Returns NULL if it is rejected, left out, or there already. */
static const struct application *add_application(struct discovery *discovery,
						 const struct application_home *home,
						 const char *versions)
{
	struct site *site = discovery->site;
	struct arena *arena = site->arena;
	const struct strings requested = strings_split(arena, versions, ".");
	const char *label =
		arena_printf(arena, "%s.%s", home->name, strings_join(arena, &requested, "."));
	struct application *application;
	struct error err;

	if (!map_add(arena, &discovery->labels, slice_of(label)))
		return NULL;
	if (application_load(&application, site, home->folder, home->name, requested, &err) < 0 ||
	    (!site->runs_nothing && command_verify(application, &err) < 0)) {
		discard_reports(application);
		strings_add(arena, discovery->problems,
			    arena_printf(arena, "%s; so the application '%s' cannot run",
					 err.message, application->label));
		return NULL;
	}
	const char *unregistered = unregistered_version(application);

	if (unregistered) {
		site_warn(site, NOWHERE,
			  "%s is left out: the version '%s' is not in the batch_version of '%s'",
			  application->label, unregistered, site->session);
		return NULL;
	}
	VEC_PUSH(arena, discovery->applications, application);
	return application;
}

static void add_with_extras(struct discovery *discovery, const struct application_home *home,
			    const char *versions)
{
	struct arena *arena = discovery->site->arena;
	const char *copies_given = discovery->site->flags.copies;
	const long copies = copies_given ? strtol(copies_given, NULL, 10) : 1;
	const struct application *plain = add_application(discovery, home, versions);

	if (!plain)
		return;
	const struct strings extras = extra_versions(plain);

	for (size_t i = 0; i <= extras.len; i++) {
		const char *all =
			arena_printf(arena, "%s.%s", versions, i ? extras.items[i - 1] : "");

		if (i > 0 && !add_application(discovery, home, all))
			continue;
		for (long copy = 1; copy < copies; copy++)
			add_application(discovery, home,
					arena_printf(arena, "%s.copy_%ld", all, copy));
	}
}

/* Add `home` under each version of -v, with `own_versions` after it. */
static void add_requested(struct discovery *discovery, const struct application_home *home,
			  struct slice own_versions)
{
	const char *given = discovery->site->flags.versions;
	struct slice rest = slice_of(given ? given : ""), version;

	for (bool has_more = true; has_more;) {
		has_more = slice_cut(rest, ',', &version, &rest);
		version = trim(version);
		add_with_extras(discovery, home,
				arena_printf(discovery->site->arena, "%.*s.%.*s",
					     SLICE_ARG(version), SLICE_ARG(own_versions)));
	}
}

static bool touches(const struct strings *paths, const char *folder)
{
	for (size_t i = 0; i < paths->len; i++)
		if (path_below(folder, paths->items[i]) || path_below(paths->items[i], folder))
			return true;
	return paths->len == 0;
}

static void add_named(struct discovery *discovery, const struct application_homes *homes,
		      const struct strings *paths, const char *given)
{
	struct arena *arena = discovery->site->arena;
	struct slice name, versions;

	slice_cut(trim(slice_of(given)), '.', &name, &versions);
	struct suggestion suggestion = { .typed = arena_string(arena, name) };
	const struct application_home *home = homes_find(homes, suggestion.typed);

	if (home) {
		if (touches(paths, home->folder))
			add_requested(discovery, home, versions);
		return;
	}
	for (size_t i = 0; i < homes->len; i++)
		suggestion_offer(&suggestion, homes->items[i].name);
	strings_add(
		arena, discovery->problems,
		arena_printf(arena, "no application has a config.%s in %s or directly below it%s",
			     suggestion.typed, strings_join(arena, &discovery->site->roots, " or "),
			     suggestion_text(arena, &suggestion)));
}

int discover_applications(struct applications *out, struct strings *problems, struct site *site,
			  const struct strings *paths, struct error *err)
{
	struct discovery discovery = { .site = site, .applications = out, .problems = problems };
	const char *given = site->flags.applications;
	const struct strings named = strings_split(site->arena, given ? given : "", ",");
	struct application_homes homes;

	if (homes_discover(&homes, site, err) < 0)
		return -1;
	for (size_t i = 0; i < named.len; i++)
		add_named(&discovery, &homes, paths, named.items[i]);
	for (size_t i = 0; !given && i < homes.len; i++)
		if (touches(paths, homes.items[i].folder))
			add_requested(&discovery, &homes.items[i], slice_of(""));
	return 0;
}
