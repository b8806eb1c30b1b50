#include "format/texttest/settings.h"

#include <stdlib.h>
#include <strings.h>

#include "base/path.h"
#include "compare/from_config.h"
#include "filter/filter.h"
#include "filter/from_config.h"
#include "format/texttest/keys.h"

enum stage { FIRST_READING, SECOND_READING, OVERRIDING, SALVAGING };

struct loading {
	const struct application *application;
	struct config *config;
	enum stage stage;
};

int setting_integer(long *out, const char *key, const struct config_value *value,
		    const struct strings *env, struct arena *arena, struct error *err)
{
	char *end;

	if (!value)
		return 0;
	const char *text = config_expand(arena, env, value, "");

	*out = strtol(text, &end, 10);
	if (end == text || *end)
		return error_set(err, value->at, "%s needs a whole number, not '%s'", key, text);
	return 0;
}

int setting_switch(bool *out, const struct config *config, const char *key,
		   const struct strings *env, struct arena *arena, struct error *err)
{
	const struct config_value *value = config_scalar(config, key);
	const char *text = config_expand(arena, env, value, "");

	*out = strcasecmp(text, "true") == 0;
	if (*out || !*text || strcasecmp(text, "false") == 0)
		return 0;
	return error_set(err, value->at, "%s is 'true' or 'false', not '%s'", key, text);
}

/* The candidates for `name` in the search folders, then `more`, then the application's folder. */
static int seek(struct candidates *out, const struct application *application,
		const struct config *config, const char *name, const struct strings *more,
		struct error *err)
{
	struct site *site = application->site;
	struct strings folders = application_search_folders(application, config, name,
							    &application->environment, site->arena);

	strings_extend(site->arena, &folders, more);
	strings_add(site->arena, &folders, application->folder);
	*out = (struct candidates){ 0 };
	for (size_t i = 0; i < folders.len; i++)
		if (candidates_seek(out, &application->versions, &site->files, folders.items[i],
				    name, site->arena, err) < 0)
			return -1;
	return 0;
}

static int resolve_import(void *context, const struct config *config, struct config_value name,
			  const char **path, struct error *err)
{
	const struct loading *loading = context;
	const struct application *application = loading->application;
	struct arena *arena = application->site->arena;
	struct candidates found;

	if (strcmp(name.text, CAPTUREMOCK_KEY) == 0) {
		config_set(loading->config, CAPTUREMOCK_KEY, NULL, name);
		*path = "";
		return 0;
	}
	name.text = config_expand(arena, &application->environment, &name, "");
	if (name.text[0] == '/') {
		*path = name.text;
		return 0;
	}
	if (seek(&found, application, config, name.text, &application->site->roots, err) < 0)
		return -1;
	*path = candidates_winner(&found);
	return 0;
}

static int check_line(void *context, struct config_line *line, struct error *err)
{
	const struct loading *loading = context;
	struct site *site = loading->application->site;
	const struct location at = line->value.at;

	if (!keeps_blanks(line->key))
		line->value.text += strspn(line->value.text, " \t");
	if (loading->stage == OVERRIDING && (line->key->tags & KEY_WHOLE_APPLICATION)) {
		site_warn(site, at, "%s is ignored here: it holds only for a whole application",
			  line->name);
		return 0;
	}
	if (loading->stage == FIRST_READING || loading->stage == SALVAGING)
		return 1;
	if (line->entry && is_late_key(line->entry)) {
		error_format(err, NOWHERE, 0, "%s has no effect inside [%s]; put [end] before it",
			     line->entry, line->name);
		if (is_checking_key(line->entry))
			return error_set(err, at, "%s", err->message);
		site_warn(site, at, "%s", err->message);
	}
	if (!*config_expand(site->arena, &loading->application->environment, &line->value, "") &&
	    (strcmp(line->name, "run_dependent_text") == 0 ||
	     strcmp(line->name, "unordered_text") == 0))
		site_warn(site, at, EMPTY_RULE_WARNING);
	if (strcmp(line->name, "partial_copy_test_path") == 0)
		site_warn(site, at, "partial_copy_test_path copies all of '%s'", line->value.text);
	if (strcmp(line->name, "use_case_record_mode") == 0 && strcmp(line->value.text, "GUI") == 0)
		site_warn(site, at, "no virtual display is started for use_case_record_mode:GUI");
	return 1;
}

static int read_files(struct loading *loading, const struct candidates *files, struct error *err)
{
	const bool is_first = loading->stage == FIRST_READING;
	const bool salvages = loading->stage == SALVAGING;
	struct strings warnings = { 0 };
	const struct config_reader reader = {
		.tables = key_tables,
		.required_tags = is_first ? KEY_EARLY : 0,
		.unknown = is_first || salvages ? CONFIG_UNKNOWN_QUIET : CONFIG_UNKNOWN_WARN,
		.skips_faults = salvages,
		.warnings = &warnings,
		.resolve = resolve_import,
		.check_line = check_line,
		.context = loading,
	};
	int status = 0;

	for (size_t i = 0; (status == 0 || salvages) && i < files->len; i++)
		if (files->items[i].kind != ENTRY_FOLDER)
			status = config_read(loading->config, &reader, files->items[i].path, err);
	for (size_t i = 0; i < warnings.len; i++)
		site_warn(loading->application->site, NOWHERE, "%s", warnings.items[i]);
	return status;
}

static int add_version(struct application *application, const char *name, enum extension_role role,
		       struct error *err)
{
	static const char key[] = "version_priority";
	long priority = DEFAULT_PRIORITY;

	if (setting_integer(&priority, key, config_scalar_for(application->top.config, key, name),
			    &application->environment, application->site->arena, err) < 0)
		return -1;
	return versions_add(&application->versions, name, role, priority, err);
}

static int update_versions(struct application *application, struct error *err)
{
	struct arena *arena = application->site->arena;
	const struct config *config = application->top.config;
	const struct config_values listed =
		config_list_for(config, "base_version", "implied", arena);
	struct strings base = config_expand_all(arena, &application->environment, &listed);

	if (config_has_foreign_home(config, &application->environment, arena))
		strings_add(arena, &base, "posix");
	application->versions = (struct versions){ 0 };
	if (add_version(application, application->name, EXTENSION_APPLICATION, err) < 0)
		return -1;
	for (size_t i = 0; i < application->requested.len; i++)
		if (add_version(application, application->requested.items[i], EXTENSION_REQUESTED,
				err) < 0)
			return -1;
	for (size_t i = 0; i < base.len; i++)
		if (add_version(application, base.items[i], EXTENSION_BASE, err) < 0)
			return -1;
	return 0;
}

/* A file can name base versions and search folders, and so uncover more files. */
static int read_until_settled(struct application *application, struct loading *loading,
			      struct error *err)
{
	for (size_t files_read = 0;;) {
		struct candidates files;

		if (update_versions(application, err) < 0 ||
		    seek(&files, application, loading->config, "config", &(struct strings){ 0 },
			 err) < 0)
			return -1;
		if (files.len <= files_read)
			return 0;
		if (read_files(loading, &files, err) < 0)
			return -1;
		files_read = files.len;
	}
}

static int read_personal(struct application *application, struct loading *loading,
			 struct error *err)
{
	struct site *site = application->site;
	struct candidates files = { 0 };

	if (site->flags.vanilla)
		return 0;
	if (candidates_seek(&files, &application->versions, &site->files, site->personal_folder,
			    "config", site->arena, err) < 0 ||
	    read_files(loading, &files, err) < 0)
		return -1;
	return update_versions(application, err);
}

static void imply_interpreter(const struct application *application, struct config *config)
{
	static const char *const by_suffix[][2] = { { ".py", "python" },
						    { ".rb", "ruby" },
						    { ".jar", "java -jar" } };
	const struct config_entries *entries = config_entries(config, "interpreters");
	const struct config_value *named = config_scalar(config, "interpreter");
	const char *suffix = path_suffix(application_setting(application, "executable", ""));

	for (size_t i = 0; i < entries->len; i++)
		if (entries->items[i]->values.len > 0)
			return;
	if (named && *named->text) {
		config_set(config, "interpreters", "interpreter", *named);
		return;
	}
	for (size_t i = 0; i < ARRAY_LEN(by_suffix); i++)
		if (strcmp(suffix, by_suffix[i][0]) == 0)
			config_set(
				config, "interpreters", "interpreter",
				(struct config_value){ by_suffix[i][1],
						       config_scalar(config, "executable")->at });
}

static bool is_data(const struct config *config, const char *name)
{
	for (const struct data_key *key = data_keys; key->name; key++) {
		const struct config_values *names = config_list(config, key->name);

		for (size_t i = 0; i < names->len; i++)
			if (strcmp(names->items[i].text, name) == 0)
				return true;
	}
	return false;
}

static void imply_database_data(struct config *config, struct arena *arena)
{
	const struct config_entries *entries = config_entries(config, "dbtext_database_path");

	for (size_t i = 0; i < entries->len; i++) {
		if (entries->items[i]->values.len == 0)
			continue;
		struct config_value top = entries->items[i]->values.items[0];

		top.text = arena_string(arena, (struct slice){ top.text, strcspn(top.text, "/") });
		if (*top.text && !is_data(config, top.text))
			config_append(config, "copy_test_path_merge", NULL, top);
	}
}

static int check_settings(const struct site *site, const struct config *config, struct error *err)
{
	const struct config_entries *collations = config_entries(config, "collate_file");

	for (size_t i = 0; i < collations->len; i++) {
		const struct config_entry *entry = collations->items[i];

		if (entry->values.len > 0 && strpbrk(entry->name, "./"))
			return error_set(
				err, entry->values.items[0].at,
				"the stem '%s' in [collate_file] may hold neither '.' nor '/'",
				entry->name);
	}
	return refuse_unsupported(config, site->session, site->has_engine, site->arena, err);
}

int settings_read(struct application *application, struct error *err)
{
	struct arena *arena = application->site->arena;
	struct loading loading = { application, config_new(arena), FIRST_READING };

	application->top.config = loading.config;
	if (config_read_text(loading.config, &(struct config_reader){ .tables = key_tables },
			     slice_of(default_settings), "the default settings", err) < 0 ||
	    read_until_settled(application, &loading, err) < 0)
		return -1;
	loading.stage = SECOND_READING;
	if (read_until_settled(application, &loading, err) < 0 ||
	    read_personal(application, &loading, err) < 0)
		return -1;
	imply_interpreter(application, loading.config);
	imply_database_data(loading.config, arena);
	return check_settings(application->site, loading.config, err);
}

void settings_salvage(struct application *application)
{
	struct loading loading = { application, config_new(application->site->arena), SALVAGING };
	struct error ignored;

	application->top.config = loading.config;
	config_read_text(loading.config, &(struct config_reader){ .tables = key_tables },
			 slice_of(default_settings), "the default settings", &ignored);
	read_until_settled(application, &loading, &ignored);
	read_personal(application, &loading, &ignored);
}

int settings_override(struct node *node, const struct listing *listing, struct error *err)
{
	const struct application *application = node->application;
	struct arena *arena = application->site->arena;
	struct loading loading = { application, config_copy(node->config, arena), OVERRIDING };
	struct candidates files = { 0 };

	candidates_add(&files, &application->versions, listing, "config", arena);
	node->config = loading.config;
	if (read_files(&loading, &files, err) < 0)
		return -1;
	return check_settings(application->site, loading.config, err);
}

bool node_sets_comparison(const struct node *node)
{
	if (node->parent && node->config == node->parent->config)
		return false;
	for (const struct config_key *key = compare_config_keys; key->name; key++) {
		const struct config_entries *own = config_entries(node->config, key->name);

		/* A setting that a copy leaves alone is shared with its parent. */
		if (node->parent ? own != config_entries(node->parent->config, key->name) :
				   own->len > 0)
			return true;
	}
	return false;
}
