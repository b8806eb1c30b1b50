#include "format/texttest/standards.h"

#include <strings.h>

#include "base/compression.h"
#include "base/path.h"
#include "compare/from_config.h"
#include "config/glob.h"
#include "filter/filter.h"
#include "format/texttest/checks/exit_code.h"
#include "format/texttest/checks/sandbox.h"
#include "format/texttest/command.h"

/* TextTest takes `stdout.app.or-arm` for the file of a version that nobody runs. */

/* Globs for the stems of the files that define a test. */
static struct strings definition_stems(const struct scope *scope)
{
	static const char *const always[] = { "config",	   "environment", "testsuite",
					      "knownbugs", "performance", "file_edits" };
	struct arena *arena = scope->arena;
	const struct strings of_command = command_stems(scope);
	const struct strings postfixes = scope_list(scope, "extra_test_process_postfix");
	const struct config_values declared =
		config_list_for(scope->config, "definition_file_stems", "builtin", arena);
	struct strings stems = config_expand_all(arena, &scope->env, &declared);

	for (size_t i = 0; i < ARRAY_LEN(always); i++)
		strings_add(arena, &stems, always[i]);
	strings_extend(arena, &stems, &of_command);
	for (size_t i = 0; i < postfixes.len; i++)
		for (size_t j = 0; j < of_command.len; j++)
			strings_add(arena, &stems,
				    arena_printf(arena, "%s%s", of_command.items[j],
						 postfixes.items[i]));
	return stems;
}

static bool has_extension(const char *name, const char *extension)
{
	for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.'))
		if (extensions_after(dot + 1, extension))
			return true;
	return false;
}

static struct strings alternatives_of(const struct scope *scope, const char *standard)
{
	const char *name = without_compression_suffix(path_base(standard), scope->arena);
	const struct entries longer = listing_starting_with(scope->own, name);
	struct strings paths = { 0 };

	for (size_t i = 0; i < longer.len; i++) {
		if (is_alternative_ending(without_compression_suffix(
			    longer.items[i].name + strlen(name), scope->arena)))
			strings_add(
				scope->arena, &paths,
				path_join(scope->arena, scope->own->folder, longer.items[i].name));
	}
	return paths;
}

/* The file for the run's versions, unless one that is there would win over it. */
static const char *destination_of(const struct scope *scope, const char *stem,
				  const struct candidates *present)
{
	const struct application *application = scope->application;
	const char *asked = application->site->flags.approve_failed;
	uint64_t set;

	if (present->len > 0 && !(asked && *asked) &&
	    versions_set_of(&set, &application->versions, application->approval_extensions) &&
	    !versions_rank_below(&application->versions, present->items[present->len - 1].set, set))
		return candidates_winner(present);
	return path_or_compressed(arena_printf(scope->arena, "%s/%s%s", scope->own->folder, stem,
					       application->approval_extensions),
				  scope->arena);
}

/* Reading the config finds most, but not those that a test's environment leaves empty. */
static void warn_of_empty_rules(const struct scope *scope, const struct rule_texts *rules)
{
	for (size_t i = 0; i < rules->len; i++)
		if (!*rules->items[i].text)
			site_warn(scope->application->site, rules->items[i].at, EMPTY_RULE_WARNING);
}

/* Such a result can have no standard, and approving it would change the test itself. */
static int refuse_reserved_stem(const struct scope *scope, const char *stem, struct error *err)
{
	const struct strings definitions = definition_stems(scope), data = scope_data_names(scope);

	if (!glob_any_matches(&definitions, stem) && !strings_contain(&data, stem))
		return 0;
	return error_set(
		err, NOWHERE,
		"the result '%s' is named like a file that %s; rename it, or list it in discard_file",
		stem, strings_contain(&data, stem) ? "the test takes as data" : "defines a test");
}

static bool differs_only_in_case(const char *name, size_t len, const char *stem)
{
	return len == strlen(stem) && strncasecmp(name, stem, len) == 0 &&
	       strncmp(name, stem, len) != 0;
}

/* Whether the suite uses letter case to tell another result from this one. */
static bool has_case_twin(const struct scope *scope, const char *stem)
{
	const struct config_entries *collated = config_entries(scope->config, "collate_file");
	const struct entries *own = &scope->own->entries;

	for (size_t i = 0; i < collated->len; i++)
		if (differs_only_in_case(collated->items[i]->name, strlen(collated->items[i]->name),
					 stem))
			return true;
	for (size_t i = 0; i < own->len; i++)
		if (differs_only_in_case(own->items[i].name, strcspn(own->items[i].name, "."),
					 stem))
			return true;
	return false;
}

static int describe(void *context, struct output *output, struct error *err)
{
	const struct scope *scope = context;
	const struct candidates present = scope_find_standards(scope, output->name);
	const struct strings stored_filtered = scope_list(scope, "save_filtered_file_stems");

	if (output->actual && !output->standard &&
	    refuse_reserved_stem(scope, output->name, err) < 0)
		return -1;
	output->destination = destination_of(scope, output->name, &present);
	output->store_filtered = glob_any_matches(&stored_filtered, output->name);
	if (!output->actual &&
	    (present.len > 1 || strcmp(output->destination, output->standard) != 0))
		output->absence_text = ABSENCE_MARKER "\n";
	if (scope->application->site->flags.ignore_filters)
		return 0;
	output->config = config_for_result(scope->config, output->name, scope->arena);
	if (has_case_twin(scope, output->name))
		output->config = config_keeping_case(output->config, scope->arena);
	if (compare_spec_from_config(&output->spec, output->config, output->name, &scope->env,
				     scope->arena, err) < 0)
		return -1;
	warn_of_empty_rules(scope, &output->spec.filter.run_dependent);
	warn_of_empty_rules(scope, &output->spec.filter.unordered);
	warn_of_empty_rules(scope, &output->spec.filter.keep);
	output->spec.filter.test_path = scope->node->path;
	output->env = &scope->env;
	return 0;
}

struct result_set *standards_of(struct scope *scope)
{
	struct arena *arena = scope->arena;
	const struct strings definitions = definition_stems(scope), data = scope_data_names(scope);
	struct result_set *set = ARENA_NEW(arena, struct result_set);
	const char *previous = "";

	*set = (struct result_set){ .application = scope->application->name,
				    .describe = describe,
				    .context = scope };
	for (size_t i = 0; i < scope->own->entries.len; i++) {
		const struct entry *entry = &scope->own->entries.items[i];

		if (entry->kind == ENTRY_FOLDER || !has_extension(entry->name, set->application))
			continue;
		const char *stem = path_stem(arena, entry->name);

		if (!*stem || strcmp(stem, previous) == 0 || glob_any_matches(&definitions, stem) ||
		    strings_contain(&data, stem))
			continue;
		const struct candidates present = scope_find_standards(scope, stem);
		const char *path = candidates_winner(&present);

		previous = stem;
		if (path)
			VEC_PUSH(arena, &set->standards,
				 (struct standard){ stem, path, alternatives_of(scope, path) });
	}
	return set;
}
