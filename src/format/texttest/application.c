#include "format/texttest/application.h"

#include <stdlib.h>
#include <strings.h>

#include "base/ascii.h"
#include "base/file.h"
#include "base/path.h"
#include "format/texttest/layout.h"
#include "format/texttest/settings.h"
#include "model/history.h"
#include "process/environment.h"

struct site *site_new(const struct suite_request *request, struct arena *arena)
{
	struct site *site = ARENA_NEW(arena, struct site);
	const char *search_path = getenv("TEXTTEST_PATH");
	const char *personal = getenv("TEXTTEST_PERSONAL_CONFIG");

	site->arena = site->files.arena = arena;
	site->home = request->root;
	site->roots = strings_split(arena, search_path ? search_path : "", ":");
	for (size_t i = 0; i < site->roots.len; i++)
		site->roots.items[i] = path_absolute(arena, site->roots.items[i]);
	if (site->roots.len == 0)
		strings_add(arena, &site->roots, site->home);
	site->personal_folder = path_absolute(
		arena, path_with_home(arena, personal && *personal ? personal : "~/.texttest"));
	if (request->texttest)
		site->flags = *request->texttest;
	site->session = texttest_session(&site->flags);
	site->has_engine = request->has_engine;
	site->runs_nothing = request->runs_nothing;
	return site;
}

void site_warn(struct site *site, struct location at, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	const char *text = arena_vprintf(site->arena, format, args);
	va_end(args);
	const char *key = arena_printf(site->arena, "%s %s", location_text(site->arena, at), text);

	if (!site->runs_nothing && map_add(site->arena, &site->warnings, slice_of(key)))
		warning(at, "%s", text);
}

static const char *find_search_folder(const struct application *application, const char *name,
				      struct arena *arena)
{
	const struct strings *roots = &application->site->roots;

	for (size_t i = 0; *name && i <= roots->len; i++) {
		const char *base = i < roots->len ? roots->items[i] : application->folder;
		const char *folder = path_clean(arena, path_join(arena, base, name));

		if (is_folder(folder))
			return folder;
	}
	return NULL;
}

struct strings application_search_folders(const struct application *application,
					  const struct config *config, const char *name,
					  const struct strings *env, struct arena *arena)
{
	const struct config_values names =
		config_list_for(config, "extra_search_directory", name, arena);
	struct strings folders = { 0 };

	for (size_t i = names.len; i > 0; i--) {
		const char *folder = find_search_folder(
			application, config_expand(arena, env, &names.items[i - 1], ""), arena);

		if (folder && strcmp(folder, application->folder) != 0 &&
		    !strings_contain(&folders, folder))
			strings_add(arena, &folders, folder);
	}
	return folders;
}

const char *application_setting(const struct application *application, const char *key,
				const char *fallback)
{
	return config_expand(application->site->arena, &application->environment,
			     config_scalar(application->top.config, key), fallback);
}

const char *application_batch_setting(const struct application *application, const char *key,
				      const char *fallback)
{
	const struct site *site = application->site;

	if (!site->session)
		return fallback;
	return config_expand(site->arena, &application->environment,
			     config_scalar_for(application->top.config, key, site->session),
			     fallback);
}

struct strings application_batch_list(const struct application *application, const char *key)
{
	const struct site *site = application->site;
	struct config_values values = { 0 };

	if (site->session)
		values = config_list_for(application->top.config, key, site->session, site->arena);
	return config_expand_all(site->arena, &application->environment, &values);
}

static int name_streams(struct application *application, struct error *err)
{
	static const char key[] = "filename_convention_scheme";
	const char *scheme = application_setting(application, key, "classic");
	const bool is_classic = strcasecmp(scheme, "classic") == 0;

	if (!is_classic && strcasecmp(scheme, "standard") != 0)
		return error_set(err, config_scalar(application->top.config, key)->at,
				 "%s is 'classic' or 'standard', not '%s'", key, scheme);
	application->input_stem = is_classic ? "input" : "stdin";
	application->output_stem = is_classic ? "output" : "stdout";
	application->errors_stem = is_classic ? "errors" : "stderr";
	return 0;
}

static const char *dotted(struct arena *arena, const char *name, const struct strings *versions)
{
	if (versions->len == 0)
		return name;
	return arena_printf(arena, "%s.%s", name, strings_join(arena, versions, "."));
}

const char *application_full_name(const struct application *application)
{
	struct arena *arena = application->site->arena;
	const char *capitals = upper_case(arena, application->name);

	return dotted(arena, application_setting(application, "full_name", capitals),
		      &application->requested);
}

static const char *approval_extensions(const struct application *application)
{
	struct arena *arena = application->site->arena;
	const char *asked = application->site->flags.approve_failed;
	const struct strings unsaveable =
		config_expand_all(arena, &application->environment,
				  config_list(application->top.config, "unsaveable_version"));
	struct strings versions = strings_split(arena, asked ? asked : "", ".");

	for (size_t i = 0; (!asked || !*asked) && i < application->requested.len; i++) {
		const char *version = application->requested.items[i];

		if (!strings_contain(&unsaveable, version) &&
		    !slice_starts_with(slice_of(version), "copy_"))
			strings_add(arena, &versions, version);
	}
	return arena_printf(arena, ".%s", dotted(arena, application->name, &versions));
}

static bool has_entry(const struct config *config, const char *key, const char *name)
{
	const struct config_entries *entries = config_entries(config, key);

	for (size_t i = 0; i < entries->len; i++)
		if (strcmp(entries->items[i]->name, name) == 0)
			return strcmp(name, "default") != 0;
	return false;
}

/* The first `checkout_location` that has the checkout `name`; else where it would
 * be in the first. */
static const char *locate_checkout(const struct application *application, const char *name)
{
	struct arena *arena = application->site->arena;
	const struct config *config = application->top.config;
	const struct config_values locations =
		config_list_for(config, "checkout_location", name, arena);
	const char *first = NULL;

	for (size_t i = 0; name[0] != '/' && i < locations.len; i++) {
		const struct config_value *location = &locations.items[i];
		const bool is_whole = has_entry(config, "checkout_location", name) ||
				      strstr(location->text, "TEXTTEST_CHECKOUT_NAME");
		const char *folder = path_with_home(
			arena, config_expand(arena, &application->environment, location, ""));

		folder = path_absolute(arena, is_whole ? folder : path_join(arena, folder, name));
		if (is_folder(folder))
			return folder;
		first = first ? first : folder;
	}
	return first ? first : path_absolute(arena, path_with_home(arena, name));
}

static int find_checkout(struct application *application, struct error *err)
{
	const struct site *site = application->site;
	const char *name = site->flags.checkout;

	if (!name && site->flags.batch &&
	    has_entry(application->top.config, "checkout_location", site->session))
		name = site->session;
	if (!name)
		name = application_setting(application, "default_checkout", "");
	if (!*name && config_list(application->top.config, "checkout_location")->len == 0)
		return 0;
	if (name[0] != '/')
		environment_set(site->arena, &application->environment, "TEXTTEST_CHECKOUT_NAME",
				name);
	const char *folder = locate_checkout(application, name);

	if (!is_folder(folder))
		return error_set(err, NOWHERE, "the checkout '%s' does not exist", folder);
	environment_set(site->arena, &application->environment, "TEXTTEST_CHECKOUT", folder);
	return 0;
}

int application_load(struct application **out, struct site *site, const char *folder,
		     const char *name, struct strings requested, struct error *err)
{
	struct arena *arena = site->arena;
	struct application *application = ARENA_NEW(arena, struct application);
	struct strings *env = &application->environment;
	const struct listing *listing;

	*application = (struct application){ .site = site,
					     .name = name,
					     .folder = folder,
					     .requested = requested,
					     .label = dotted(arena, name, &requested),
					     .top = { .application = application, .path = "" },
					     .environment = environment_inherit(arena) };
	*out = application;
	environment_set(arena, env, "TEXTTEST_HOME", site->home);
	environment_set(arena, env, "TEXTTEST_PERSONAL_CONFIG", site->personal_folder);
	environment_set(arena, env, "TEXTTEST_ROOT", folder);
	const bool is_read = cache_listing(&listing, &site->files, folder, err) == 0 &&
			     layout_check_case(listing, application, arena, err) == 0 &&
			     settings_read(application, err) == 0 &&
			     name_streams(application, err) == 0;

	if (!is_read)
		settings_salvage(application);
	const char *history = application_setting(application, "default_texttest_tmp", NULL);

	environment_set(arena, env, "TEXTTEST_TMP",
			history_folder(arena, history ? path_with_home(arena, history) : NULL));
	application->approval_extensions = approval_extensions(application);
	if (is_read)
		return find_checkout(application, err);
	find_checkout(application, &(struct error){ 0 });
	return -1;
}
