#include "format/texttest/checks/collation.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/path.h"
#include "config/glob.h"
#include "format/texttest/checks/collation_name.h"
#include "format/texttest/checks/collation_script.h"

struct collation {
	const struct result_rules *rules;
	struct map before; /* a `struct stat` for each source that was there from the start */
};

struct target {
	const char *stem;
	struct strings sources; /* absolute */
};

struct targets {
	VEC_OF(struct target *);
	struct map by_stem;
};

/* Replace each of `paths` by its children that match one component of a pattern. */
static int descend(struct strings *paths, const char *component, struct arena *arena,
		   struct error *err)
{
	struct strings children = { 0 };

	for (size_t i = 0; i < paths->len; i++) {
		struct entries entries = { 0 };

		if (!is_glob(component))
			strings_add(arena, &children, path_join(arena, paths->items[i], component));
		else if (is_folder(paths->items[i]) &&
			 folder_list(&entries, paths->items[i], arena, err) < 0)
			return -1;
		for (size_t j = 0; j < entries.len; j++) {
			const char *name = entries.items[j].name;

			if ((name[0] != '.' || component[0] == '.') &&
			    glob_matches(component, name))
				strings_add(arena, &children,
					    path_join(arena, paths->items[i], name));
		}
	}
	*paths = children;
	return 0;
}

static bool is_collated_already(const char *path, const char *application)
{
	const char *dot = strchr(path_base(path), '.');

	return dot && slice_is((struct slice){ dot + 1, strcspn(dot + 1, ".") }, application);
}

/* The regular files that match `pattern`, sorted, and that are new or changed since `before`. */
static int find_sources(struct strings *out, const struct trial *trial,
			const struct collation *collation, const char *pattern, struct error *err)
{
	struct arena *arena = trial->arena;
	const struct strings components = strings_split(arena, pattern, "/");
	struct strings paths = { 0 };

	strings_add(arena, &paths, pattern[0] == '/' ? "/" : trial->sandbox);
	for (size_t i = 0; i < components.len; i++)
		if (descend(&paths, components.items[i], arena, err) < 0)
			return -1;
	strings_sort(&paths);
	*out = (struct strings){ 0 };
	for (size_t i = 0; i < paths.len; i++) {
		const struct stat *before = map_get(&collation->before, slice_of(paths.items[i]));
		struct stat now;

		if (stat(paths.items[i], &now) == 0 && S_ISREG(now.st_mode) &&
		    !(before && is_unchanged(before, &now)) &&
		    !(strcmp(pattern, "*") == 0 &&
		      is_collated_already(paths.items[i], collation->rules->application)))
			strings_add(arena, out, paths.items[i]);
	}
	return 0;
}

static void add_source(struct targets *targets, const char *stem, const char *source,
		       struct arena *arena)
{
	struct target *target = map_get(&targets->by_stem, slice_of(stem));

	if (!target) {
		target = ARENA_NEW(arena, struct target);
		target->stem = stem;
		VEC_PUSH(arena, targets, target);
		map_put(arena, &targets->by_stem, slice_of(stem), target);
	}
	strings_add(arena, &target->sources, source);
}

static int add_entry(struct targets *targets, const struct trial *trial,
		     const struct collation *collation, const struct config_entry *entry,
		     struct error *err)
{
	struct arena *arena = trial->arena;
	const struct strings patterns =
		config_expand_all(arena, collation->rules->env, &entry->values);

	for (size_t i = 0; i < patterns.len; i++) {
		const char *pattern = patterns.items[i];
		struct strings sources;

		if (find_sources(&sources, trial, collation, pattern, err) < 0)
			return -1;
		for (size_t j = 0; j < sources.len; j++) {
			const char *source = sources.items[j];
			const char *as_matched =
				pattern[0] == '/' ? source : source + strlen(trial->sandbox);

			add_source(targets,
				   is_glob(entry->name) ?
					   collation_name(arena, entry->name, pattern, as_matched) :
					   entry->name,
				   source, arena);
		}
	}
	return 0;
}

static int find_targets(struct targets *out, const struct trial *trial,
			const struct collation *collation, struct error *err)
{
	const struct config_entries *entries =
		config_entries(collation->rules->config, "collate_file");

	*out = (struct targets){ 0 };
	for (size_t i = 0; i < entries->len; i++)
		if (add_entry(out, trial, collation, entries->items[i], err) < 0)
			return -1;
	return 0;
}

static int look_before(const struct check *check, struct trial *trial, struct error *err)
{
	struct collation *collation = check->data;
	struct targets targets;

	if (find_targets(&targets, trial, collation, err) < 0)
		return -1;
	for (size_t i = 0; i < targets.len; i++) {
		const struct strings *sources = &targets.items[i]->sources;

		for (size_t j = 0; j < sources->len; j++) {
			struct stat *about = ARENA_NEW(trial->arena, struct stat);

			if (stat(sources->items[j], about) == 0)
				map_put(trial->arena, &collation->before,
					slice_of(sources->items[j]), about);
		}
	}
	return 0;
}

static int make_result(struct trial *trial, const struct result_rules *rules,
		       const struct target *target, struct error *err)
{
	const struct config_values scripts =
		config_list_for(rules->config, "collate_script", target->stem, trial->arena);
	const char *source = target->sources.items[0],
		   *path = result_path(trial, target->stem, rules->application);

	if (scripts.len > 0)
		return collation_script_run(trial, rules, target->stem, &scripts, &target->sources,
					    err);
	if (target->sources.len > 1)
		trial_notice(trial, NOTICE_SEVERAL_MATCHES,
			     "%zu files match for %s, and only %s is compared", target->sources.len,
			     target->stem, path_base(source));
	if (paths_meet(source, path))
		return 0;
	return tree_remove(path, err) < 0 ? -1 : tree_copy(source, path, err);
}

static int collate(const struct check *check, struct trial *trial, struct error *err)
{
	const struct collation *collation = check->data;
	struct targets targets;

	if (!program_has_run(trial))
		return 0;
	if (find_targets(&targets, trial, collation, err) < 0)
		return -1;
	for (size_t i = 0; i < targets.len; i++)
		if (make_result(trial, collation->rules, targets.items[i], err) < 0)
			return -1;
	return 0;
}

static uint64_t hash_entries(uint64_t hash, const struct config *config, const char *key)
{
	const struct config_entries *entries = config_entries(config, key);

	for (size_t i = 0; i < entries->len; i++)
		for (size_t j = 0; j < entries->items[i]->values.len; j++)
			hash = hash_more(hash_more(hash, slice_of(entries->items[i]->name)),
					 slice_of(entries->items[i]->values.items[j].text));
	return hash;
}

void collation_plan(struct trial *trial, const struct result_rules *rules)
{
	static const struct check_type type = { collate, look_before, .follows_bad_step = true };

	if (config_entries(rules->config, "collate_file")->len == 0)
		return;
	struct collation *collation = ARENA_NEW(trial->arena, struct collation);

	collation->rules = rules;
	VEC_PUSH(trial->arena, &trial->plan.checks,
		 (struct check){ .type = &type,
				 .name = "collate_file",
				 .data = collation,
				 .settings_hash = hash_entries(
					 hash_entries(0, rules->config, "collate_file"),
					 rules->config, "collate_script") });
}
