#include "format/check/check.h"

#include "base/file.h"
#include "base/path.h"
#include "format/check/components.h"
#include "format/check/plan.h"

#define CONFIG_NAME "tfel-check.config"

struct folder_settings {
	struct check_settings settings;
	struct definitions substitutions; /* all of them, in order */
	const char *problem; /* with its configuration file or one above; or NULL */
};

struct loader {
	struct suite *suite;
	struct arena *arena;
	const char *root;
	const struct check_options *options;
	struct folder_settings everywhere;
	struct map folders; /* of their settings */
	struct strings installed; /* components */
	bool has_asked_tfel;
};

bool is_check_file_name(const char *path)
{
	const char *dot = strrchr(path_base(path), '.');

	return dot && dot != path_base(path) && strcasecmp(dot, ".check") == 0;
}

static struct folder_settings *with_config(struct loader *loader, struct folder_settings *parent,
					   const char *folder)
{
	const char *name = path_clean(loader->arena, path_join(loader->arena, folder, CONFIG_NAME));
	const char *path = path_join(loader->arena, loader->root, name);
	struct error err;

	if (parent->problem || !file_exists(path))
		return parent;
	struct folder_settings *own = ARENA_NEW(loader->arena, struct folder_settings);

	own->settings = check_settings_inherit(&parent->settings, loader->arena);
	if (check_settings_read(&own->settings, path, name, loader->arena, &err) < 0) {
		own->problem = arena_strdup(loader->arena, err.message);
		strings_add(loader->arena, &loader->suite->problems, own->problem);
	}
	own->substitutions = check_settings_substitutions(&own->settings, loader->arena);
	return own;
}

static struct folder_settings *settings_of(struct loader *loader, const char *folder)
{
	struct folder_settings *found = map_get(&loader->folders, slice_of(folder));

	if (found)
		return found;
	if (path_escapes(loader->arena, folder))
		return &loader->everywhere;
	found = with_config(loader,
			    strcmp(folder, ".") == 0 ?
				    &loader->everywhere :
				    settings_of(loader, path_folder(loader->arena, folder)),
			    folder);
	map_put(loader->arena, &loader->folders, slice_of(folder), found);
	return found;
}

static bool is_installed(struct loader *loader, const char *component)
{
	if (!loader->has_asked_tfel && component_may_be_default(component)) {
		loader->installed = default_components(loader->arena);
		loader->has_asked_tfel = true;
	}
	return strings_contain(&loader->installed, component);
}

static const char *reason_to_skip(struct loader *loader, const struct strings *required,
				  const struct strings *configured)
{
	for (size_t i = 0; i < required->len; i++)
		if (!strings_contain(configured, required->items[i]) &&
		    !is_installed(loader, required->items[i]))
			return arena_printf(loader->arena, "the component '%s' is missing",
					    required->items[i]);
	return NULL;
}

static const struct strings *commands_of(const struct script *script, struct arena *arena)
{
	struct strings *texts = ARENA_NEW(arena, struct strings);

	for (size_t i = 0; i < script->commands.len; i++)
		strings_add(arena, texts, script->commands.items[i].text);
	return texts;
}

static int read_script(struct check_file *file, const char *name,
		       const struct folder_settings *folder, struct arena *arena, struct error *err)
{
	struct slice text;
	struct tokens tokens;

	if (folder->problem)
		return error_set(err, NOWHERE, "%s", folder->problem);
	if (file_read_typed(&text, file->path, arena, err) < 0 ||
	    tokens_split(&tokens, text.ptr, name, &folder->substitutions, arena, err) < 0)
		return -1;
	return script_parse(&file->script, &tokens);
}

static void add_case(struct loader *loader, const char *name)
{
	struct arena *arena = loader->arena;
	const struct folder_settings *folder = settings_of(loader, path_folder(arena, name));
	struct check_file *file = ARENA_NEW(arena, struct check_file);
	struct test_case *test = ARENA_NEW(arena, struct test_case);
	struct error err;

	*file = (struct check_file){ .path = path_join(arena, loader->root, name),
				     .configured_variables = &folder->settings.variables,
				     .options = loader->options };
	*test = (struct test_case){ .id = name,
				    .format = check_format.name,
				    .at = IN_FILE(name),
				    .make_plan = check_make_plan,
				    .source = file };
	if (loader->options->locks_folders) {
		struct needs *needs = ARENA_NEW(arena, struct needs);

		needs->lock = path_folder(arena, file->path);
		test->needs = needs;
	}
	if (read_script(file, name, folder, arena, &err) < 0)
		test->broken_reason = arena_strdup(arena, err.message);
	else
		test->skip_reason = reason_to_skip(loader, &file->script.requirements,
						   &folder->settings.components);
	if (test->skip_reason)
		test->skipped_commands = commands_of(&file->script, arena);
	VEC_PUSH(arena, &loader->suite->cases, test);
}

void check_load(struct suite *suite, const char *root, const struct strings *files,
		const struct check_options *options)
{
	/* The cases keep pointers to its settings. */
	struct loader *loader = ARENA_NEW(suite->arena, struct loader);

	*loader = (struct loader){ suite, suite->arena, root, options,
				   .everywhere = { .settings = options->settings,
						   .substitutions = check_settings_substitutions(
							   &options->settings, suite->arena) } };
	for (size_t i = 0; i < files->len; i++)
		add_case(loader, files->items[i]);
}
