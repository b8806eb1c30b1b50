#include "filter/from_config.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/map.h"
#include "base/path.h"
#include "base/secrets.h"
#include "process/environment.h"

#define HOME_SYSTEM_KEY "home_operating_system"
#define SEARCH_KEY "extra_search_directory"

const struct config_key filter_config_keys[] = {
	{ .name = RUN_DEPENDENT_KEY, .kind = CONFIG_LIST_SECTION, .aliases = { "scrubbers" } },
	{ .name = UNORDERED_KEY, .kind = CONFIG_LIST_SECTION },
	{ .name = KEEP_KEY, .kind = CONFIG_LIST_SECTION },
	{ .name = HOME_SYSTEM_KEY, .kind = CONFIG_SCALAR },
	{ 0 },
};

static const struct config_key import_keys[] = {
	{ .name = SEARCH_KEY,
	  .kind = CONFIG_LIST,
	  .aliases = { "test_data_searchpath", "extra_config_directory" } },
	{ 0 },
};

static const char *find_under(struct arena *arena, const struct strings *roots, const char *name)
{
	for (size_t i = 0; i < roots->len; i++) {
		const char *path = path_join(arena, roots->items[i], name);

		if (is_regular_file(path))
			return path;
	}
	return NULL;
}

/* `context` lists the main file's folder, and $TEXTTEST_HOME if it is set. */
static int find_import(void *context, const struct config *config, struct config_value name,
		       const char **path, struct error *err)
{
	const struct strings *roots = context;
	struct arena *arena = config_arena(config);
	const struct strings folders =
		config_expand_all(arena, NULL, config_list(config, SEARCH_KEY));

	*path = find_under(arena, roots, name.text);
	for (size_t i = 0; !*path && i < folders.len; i++)
		*path = find_under(arena, roots, path_join(arena, folders.items[i], name.text));
	if (*path)
		return 0;
	return error_set(err, name.at,
			 "cannot find '%s' to import: it is not beside the main config file, "
			 "in $TEXTTEST_HOME or in an " SEARCH_KEY,
			 name.text);
}

int filter_config_load(struct config **out, const struct strings *paths,
		       const struct config_key *more_keys, struct arena *arena, struct error *err)
{
	const struct config_key *const tables[] = { filter_config_keys, import_keys, more_keys,
						    NULL };
	const char *home = getenv("TEXTTEST_HOME");

	*out = config_new(arena);
	for (size_t i = 0; i < paths->len; i++) {
		struct strings roots = { 0 };
		const struct config_reader reader = { .tables = tables,
						      .unknown = CONFIG_UNKNOWN_PASS_OVER,
						      .resolve = find_import,
						      .context = &roots };
		const char *folder = path_folder(arena, paths->items[i]);

		strings_add(arena, &roots, strcmp(folder, ".") == 0 ? "" : folder);
		if (home && *home)
			strings_add(arena, &roots, home);
		if (config_read(*out, &reader, paths->items[i], err) < 0)
			return -1;
	}
	return 0;
}

/* Find the next variable in `*rest` that is part of the pattern of `rule`, not of its REPLACE. */
static bool next_masked_name(const char *rule, const char **rest, struct slice *name)
{
	while (environment_next_name(rest, name)) {
		const char *at = strstr(rule, "{REPLACE ");
		int depth = 0;

		for (; at && at < name->ptr && (depth += (*at == '{') - (*at == '}')) > 0; at++)
			continue;
		if (depth == 0)
			return true;
	}
	return false;
}

static const char *if_mask(const char *rule)
{
	const char *rest = rule;
	struct slice name;

	return next_masked_name(rule, &rest, &name) ? rule : NULL;
}

static void note_rule_secrets(const char *rule, const struct strings *env)
{
	struct slice name;

	for (const char *rest = rule; next_masked_name(rule, &rest, &name);) {
		const char *value = environment_get(env, name);

		/* These are the folders that ttrun itself sets and prints. */
		if (value && !slice_starts_with(name, "TEXTTEST_"))
			secrets_add(name, value);
	}
}

void config_note_secrets(const struct config *config, const struct strings *env)
{
	const struct config_entries *entries = config_entries(config, RUN_DEPENDENT_KEY);

	for (size_t i = 0; i < entries->len; i++)
		for (size_t j = 0; j < entries->items[i]->values.len; j++)
			note_rule_secrets(entries->items[i]->values.items[j].text, env);
}

struct rule_texts rule_texts_from_config(const struct config *config, const char *key,
					 const char *stem, const struct strings *env,
					 struct arena *arena)
{
	const struct config_values values = config_list_for(config, key, stem, arena);
	const bool may_mask = strcmp(key, RUN_DEPENDENT_KEY) == 0;
	struct rule_texts rules = { 0 };

	VEC_RESERVE(arena, &rules, values.len);
	for (size_t i = 0; i < values.len; i++)
		VEC_PUSH(arena, &rules,
			 (struct rule_text){ environment_expand(arena, env, values.items[i].text),
					     values.items[i].at,
					     may_mask ? if_mask(values.items[i].text) : NULL });
	return rules;
}

bool config_has_foreign_home(const struct config *config, const struct strings *env,
			     struct arena *arena)
{
	const char *home = config_expand(arena, env, config_scalar(config, HOME_SYSTEM_KEY), "any");

	return strcmp(home, "any") != 0 && strcmp(home, "posix") != 0;
}

struct filter_spec filter_spec_from_config(const struct config *config, const char *stem,
					   const struct strings *env, struct arena *arena)
{
	config_note_secrets(config, env);
	return (struct filter_spec){
		.run_dependent =
			rule_texts_from_config(config, RUN_DEPENDENT_KEY, stem, env, arena),
		.unordered = rule_texts_from_config(config, UNORDERED_KEY, stem, env, arena),
		.keep = rule_texts_from_config(config, KEEP_KEY, stem, env, arena),
		.normalize_eol = config_has_foreign_home(config, env, arena),
	};
}

struct strings config_stems(const struct config *config, struct arena *arena)
{
	const struct strings keys = config_keys(config, arena);
	struct strings stems = { 0 };
	struct map seen = { 0 };

	for (size_t i = 0; i < keys.len; i++) {
		const struct config_entries *entries = config_entries(config, keys.items[i]);

		for (size_t j = 1; j < entries->len; j++)
			if (map_add(arena, &seen, slice_of(entries->items[j]->name)))
				strings_add(arena, &stems, entries->items[j]->name);
	}
	return stems;
}
