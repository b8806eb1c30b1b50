#include "format/check/plan.h"

#include "base/file.h"
#include "base/path.h"
#include "compare/from_config.h"
#include "format/check/checks/cleaning.h"
#include "format/check/checks/findings.h"
#include "format/check/checks/forgiveness.h"
#include "format/check/checks/freshness.h"
#include "format/check/checks/references.h"
#include "format/check/criteria.h"
#include "format/rules_file.h"
#include "process/environment.h"

static const struct strings *environment_of(const struct check_file *file, struct arena *arena)
{
	const struct definitions *configured = file->configured_variables;
	const struct definitions *own = &file->script.variables;
	struct strings *env = ARENA_NEW(arena, struct strings);
	struct map named = { 0 };

	*env = environment_inherit(arena);
	for (size_t i = 0; i < own->len; i++) {
		const struct definition *variable = &own->items[i];
		const char *previous = environment_get(env, slice_of(variable->name));

		environment_set(arena, env, variable->name,
				previous ? arena_printf(arena, "%s:%s", variable->text, previous) :
					   variable->text);
		map_add(arena, &named, slice_of(variable->name));
	}
	for (size_t i = 0; i < configured->len; i++)
		if (!map_get(&named, slice_of(configured->items[i].name)))
			environment_set(arena, env, configured->items[i].name,
					configured->items[i].text);
	return env;
}

static void add_check(struct trial *trial, const struct check_type *type, const char *name,
		      struct location at, void *data)
{
	VEC_PUSH(trial->arena, &trial->plan.checks, (struct check){ type, name, at, .data = data });
}

static struct command_check *add_commands(struct trial *trial, const struct check_file *file,
					  const char *folder)
{
	struct arena *arena = trial->arena;
	const size_t count = file->script.commands.len;
	const int stem_len = (int)(strlen(file->path) - strlen(path_suffix(file->path)));
	const struct strings *env = environment_of(file, arena);
	struct command_check *checks = ARENA_ARRAY(arena, struct command_check, count);

	for (size_t i = 0; i < count; i++) {
		const struct check_command *command = &file->script.commands.items[i];
		const char *name = arena_printf(arena, "Exec-%zu", i + 1);
		const struct command process = {
			.argv = strings_split(arena, command->text, COMMAND_BLANKS),
			.env = env,
			.folder = folder,
			.input.kind = file->options->inherits_input ? STREAM_INHERIT : STREAM_NULL,
			.output = STREAM_PATH(
				arena_printf(arena, "%.*s-%s.out", stem_len, file->path, name)),
			.errors.kind = STREAM_STDOUT,
			.sh_fallback = true,
		};

		/* It cannot wait for the later commands, which may move or rewrite the output. */
		struct check *check = ARENA_NEW(arena, struct check);

		checks[i] = (struct command_check){ command, .step = i };
		*check = (struct check){ &command_check, name, command->at, .data = &checks[i],
					 .settings_hash = command_settings_hash(command) };
		VEC_PUSH(arena, &trial->plan.steps,
			 (struct step){ name, command->at, process, .expect = EXPECT_NOTHING,
					.signal = command->shall_fail ? ANY_SIGNAL : 0,
					.check = check });
	}
	return checks;
}

/* Of ttkit.rules, a .check test takes only the command whose key names one of the two files. */
static int find_conversion(struct column_comparison *comparison, const struct config *rules,
			   struct arena *arena, struct error *err)
{
	for (int side = 0; rules && !comparison->conversion && side < SIDE_COUNT; side++) {
		struct compare_spec *conversion = ARENA_NEW(arena, struct compare_spec);
		struct compare_spec whole;

		if (compare_spec_from_config(&whole, rules,
					     path_clean(arena, comparison->files[side]), NULL,
					     arena, err) < 0)
			return -1;
		conversion->through = whole.through;
		conversion->through_folder = whole.through_folder;
		comparison->conversion = whole.through ? conversion : NULL;
	}
	return 0;
}

static struct column_comparisons *add_comparisons(struct trial *trial,
						  const struct check_file *file, const char *folder,
						  struct error *err)
{
	struct column_comparisons *comparisons = ARENA_NEW(trial->arena, struct column_comparisons);
	const char *root = trial->run->root;
	const struct config *rules = NULL;

	if (root && file_exists(path_join(trial->arena, root, RULES_FILE_NAME)) &&
	    rules_file_load(&rules, root, trial->arena, err) < 0)
		return NULL;
	comparisons->folder = folder;
	comparisons->earlier = trial->earlier;
	comparisons->cleaned = &file->script.files_to_clean;
	for (size_t i = 0; i < file->script.comparisons.len; i++) {
		struct column_comparison comparison = file->script.comparisons.items[i];

		if (comparison.criterion.type == TEST_MIXED && file->options->mixed_is_sum)
			comparison.criterion.type = TEST_MIXED_SUM;
		if (find_conversion(&comparison, rules, trial->arena, err) < 0)
			return NULL;
		find_compressed_reference(&comparison, comparisons, trial->arena);
		VEC_PUSH(trial->arena, comparisons, comparison);
		for (int side = 0; side < SIDE_COUNT; side++)
			if (file->script.commands.len > 0 &&
			    is_named_as_reference(comparison.files[side]) &&
			    !strings_contain(comparisons->cleaned, comparison.files[side]))
				strings_add(trial->arena, &trial->plan.standards,
					    path_clean(trial->arena,
						       path_join(trial->arena, folder,
								 comparison.files[side])));
	}
	add_check(trial, &comparison_check, "comparisons", trial->test->at, comparisons);
	if (trial->run->directory)
		trial->plan.checks.items[trial->plan.checks.len - 1].settings_hash =
			comparisons_settings_hash(comparisons, &trial->plan, trial->arena);
	return comparisons;
}

static void add_cleaning(struct trial *trial, const struct check_file *file, const char *folder)
{
	struct cleaning *cleaning = ARENA_NEW(trial->arena, struct cleaning);

	*cleaning =
		(struct cleaning){ folder, file->script.files_to_clean,
				   file->script.folders_to_clean, file->options->cleans_after_pass,
				   file->options->cleans_after_failure };
	add_check(trial, &cleaning_check, "cleaning", trial->test->at, cleaning);
}

int check_make_plan(struct trial *trial, struct error *err)
{
	const struct check_file *file = trial->test->source;
	const char *folder = path_folder(trial->arena, file->path);
	struct command_check *commands = add_commands(trial, file, folder);

	for (size_t i = 0; !trial->earlier && i < file->script.warnings.len; i++)
		trial_warn(trial, file->script.warnings.items[i].at, "%s",
			   file->script.warnings.items[i].text);
	if (file->script.commands.len > 0) {
		if (file->options->locks_folders)
			strings_add(trial->arena, &trial->plan.locks, folder);
		strings_add(trial->arena, &trial->plan.locks, file->path);
	}
	if (!add_comparisons(trial, file, folder, err))
		return -1;
	if (!file->options->never_forgives && file->script.comparisons.len > 0)
		add_check(trial, &forgiveness_check, "forgiveness", trial->test->at, commands);
	add_cleaning(trial, file, folder);
	add_check(trial, &summary_check, "summary", trial->test->at, NULL);
	return 0;
}

int check_list_standards(struct outputs *out, struct trial *trial, struct error *err)
{
	const struct check_file *file = trial->test->source;
	const struct column_comparisons *comparisons =
		add_comparisons(trial, file, path_folder(trial->arena, file->path), err);

	if (!comparisons)
		return -1;
	comparisons_list_standards(out, comparisons, trial->arena);
	return 0;
}
